import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Notice } from "@/components/ui/notice";
import { formatMoney, plural } from "@/lib/format";

import { type Backtest, isUnderWay, usePause, useRun } from "./api";
import { Bar } from "./bar";
import { STATES } from "./labels";

export function EstimateCard({ backtest: { id, estimate, tickets } }: { backtest: Backtest }) {
  const run = useRun(id);
  return (
    <Card title="Choose the engine">
      <p>
        {estimate?.cost_usd
          ? `${plural(tickets, "ticket")} would cost about ${formatMoney(estimate.cost_usd, "USD")} with ${estimate.model}, which counts towards any daily budget.`
          : `${estimate?.model} has no known price, so the cost of ${plural(tickets, "ticket")} cannot be estimated.`}{" "}
        The built-in engine is free.
      </p>
      <ErrorNotice error={run.error} />
      <div className="flex flex-wrap justify-end gap-2">
        <Button disabled={run.isPending} onClick={() => run.mutate("builtin")}>
          Use the built-in engine
        </Button>
        <Button variant="primary" disabled={run.isPending} onClick={() => run.mutate("llm")}>
          Use the model
        </Button>
      </div>
    </Card>
  );
}

export function ProgressCard({ backtest }: { backtest: Backtest }) {
  const { id, state, tickets, to_judge, problem } = backtest;
  const run = useRun(id);
  const pause = usePause(id);
  const judged = tickets - to_judge;
  const goes = isUnderWay(backtest);
  return (
    <Card title={STATES[state][0]}>
      {problem && (
        <Notice tone="bad" role="alert">
          {problem}
        </Notice>
      )}
      <div role="progressbar" aria-label="Tickets judged" aria-valuenow={judged} aria-valuemax={tickets}>
        <Bar parts={[{ size: judged, fill: "fill-chart-1" }]} whole={tickets} />
      </div>
      <ErrorNotice error={run.error ?? pause.error} />
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted tabular-nums">
          {state === "reading"
            ? `${plural(tickets, "ticket")} read so far.`
            : `${judged.toLocaleString()} of ${plural(tickets, "ticket")} judged.`}
          {goes && " It goes on if you leave this page."}
        </p>
        <Button
          disabled={run.isPending || pause.isPending}
          onClick={() => (goes ? pause.mutate() : run.mutate(null))}
        >
          {goes ? "Pause" : "Resume"}
        </Button>
      </div>
    </Card>
  );
}
