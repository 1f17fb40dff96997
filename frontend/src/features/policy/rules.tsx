import { useQuery } from "@tanstack/react-query";

import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { TextTable } from "@/components/ui/table";
import { statusQuery } from "@/lib/api/company";
import { useKinds } from "@/lib/api/kinds";
import type { Schemas } from "@/lib/api/types";
import { formatDateTime, formatMoney, humanise, plural } from "@/lib/format";
import { EXECUTOR_NAMES } from "@/lib/labels";

function Executors() {
  const kinds = useKinds();
  const isLocal = useQuery(statusQuery).data?.local_ledger;
  const nameOf = (executor: keyof typeof EXECUTOR_NAMES) =>
    executor === "manual" ? "A person, as a task" : humanise(EXECUTOR_NAMES[executor]);
  return (
    <Card
      title="Executors"
      aside={isLocal ? "The local ledger pays nobody" : "Who carries out an approved action"}
    >
      <Facts
        rows={kinds.flatMap(({ title, executor }) => (executor ? [[title, nameOf(executor)] as const] : []))}
      />
    </Card>
  );
}

export function Rules({ company: { policy, incidents } }: { company: Schemas["CompanyView"] }) {
  const { refunds, credits, approval } = policy;
  const money = (amount: string | null | undefined) =>
    amount ? formatMoney(amount, policy.currency) : "Not set";
  return (
    <div className="grid grid-cols-1 gap-3 md:grid-cols-2">
      <Card title="Refunds">
        <Facts
          rows={[
            ["Window", plural(refunds.window_days, "day")],
            ["A repeat is a duplicate within", plural(refunds.duplicate_within_days, "day")],
            ["A lead decides above", money(refunds.max_amount)],
          ]}
        />
      </Card>
      <Card title="Approval">
        <Facts
          rows={[
            ["An agent approves up to", money(approval?.agent_limit)],
            ["Two people approve above", money(approval?.second_approver_above)],
            ["Money in a day, at most", money(approval?.daily_limit)],
            ["A proposal expires after", plural(approval?.expire_hours ?? 0, "hour")],
            ["Time to undo", approval?.undo_seconds ? plural(approval.undo_seconds, "second") : "None"],
          ]}
        />
      </Card>
      <Card title="Credits">
        <Facts
          rows={[
            ["Goodwill, at most", money(credits?.goodwill_max)],
            ...(credits?.outage ?? []).map(
              (step) => [`Outage from ${step.from_hours} h`, `${step.percent}% of a month`] as const,
            ),
          ]}
        />
      </Card>
      <Card title="Plans">
        <Facts
          rows={Object.entries(policy.plans).map(([name, plan]) => [
            humanise(name),
            `${money(plan.price)} a month`,
          ])}
        />
      </Card>
      <Executors />
      <div className="md:col-span-2">
        <Card title="Outages" flush>
          {incidents?.length ? (
            <TextTable
              label="List of outages"
              columns={["Incident", "Started", "Ended"]}
              rows={incidents.map(({ id, title, started_at, ended_at }) => [
                `${id}: ${title}`,
                formatDateTime(started_at),
                ended_at ? formatDateTime(ended_at) : "Ongoing",
              ])}
            />
          ) : (
            <p className="px-4 pb-3 text-muted">
              {incidents
                ? "None is listed."
                : "The company keeps no list, so the hours come from each ticket, unverified."}
            </p>
          )}
        </Card>
      </div>
    </div>
  );
}
