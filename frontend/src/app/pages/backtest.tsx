import { useNavigate, useParams, useSearchParams } from "react-router";

import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { type Backtest, useBacktest, useDelete } from "@/features/backtests/api";
import { LeftOutCard } from "@/features/backtests/left-out-card";
import { EstimateCard, ProgressCard } from "@/features/backtests/progress-card";
import { ReportView, titlesOf } from "@/features/backtests/report";
import { Results } from "@/features/backtests/results";
import { formatDate, plural } from "@/lib/format";
import { engineName } from "@/lib/labels";

function DeleteForm({ id }: { id: string }) {
  const navigate = useNavigate();
  const remove = useDelete(id);
  return (
    <Form
      submitLabel="Delete backtest"
      request={remove}
      onSubmit={() => remove.mutate(undefined, { onSuccess: () => void navigate("/backtests") })}
    >
      <p>Its report and its copies of the tickets are removed for good.</p>
    </Form>
  );
}

function Body({ backtest }: { backtest: Backtest }) {
  const figure = useSearchParams()[0].get("figure");
  const { id, report, engine, policy_version } = backtest;
  if (report && figure) return <Results id={id} figure={figure} titles={titlesOf(report)} />;
  return (
    <>
      {report?.first_at && report.last_at && engine && (
        <p className="text-muted">
          {plural(report.tickets, "ticket")} from {formatDate(report.first_at)} to{" "}
          {formatDate(report.last_at)}, judged by the {engineName(engine)} under version {policy_version} of
          the policy
          {engine === "llm" && `, for ${Number(report.cost_usd).toFixed(2)} USD`}.
        </p>
      )}
      {report ? (
        <ReportView report={report} />
      ) : backtest.state === "estimated" ? (
        <EstimateCard backtest={backtest} />
      ) : (
        <ProgressCard backtest={backtest} />
      )}
      <LeftOutCard backtest={backtest} />
    </>
  );
}

export default function BacktestPage() {
  const { id = "" } = useParams();
  const query = useBacktest(id);
  return (
    <Page
      title={query.data ? `Backtest of ${query.data.name}` : "Backtest"}
      actions={
        query.data && (
          <DialogButton label="Delete" title="Delete this backtest?">
            {() => <DeleteForm id={id} />}
          </DialogButton>
        )
      }
    >
      <Loaded query={query}>{(backtest) => <Body backtest={backtest} />}</Loaded>
    </Page>
  );
}
