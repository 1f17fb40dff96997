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

function Prices({ plan, currency }: { plan: Schemas["Plan"]; currency: string }) {
  const lines = Object.entries({ [currency]: plan, ...plan.prices }).map(([code, { price, yearly_price }]) =>
    [
      price && `${formatMoney(price, code)} a month`,
      yearly_price && `${formatMoney(yearly_price, code)} a year`,
    ]
      .filter(Boolean)
      .join(", "),
  );
  return (
    <>
      {lines.map((line, index) => (
        <span key={index} className="block">
          {line}
        </span>
      ))}
      {plan.per_seat && (
        <span className="text-muted">For each seat, from {plural(plan.min_seats ?? 1, "seat")}</span>
      )}
    </>
  );
}

function OwnActions({ actions }: { actions: Schemas["OwnAction"][] }) {
  if (actions.length === 0) return null;
  return (
    <Card title="Your own actions">
      {actions.map(({ title, description, may_ask = [], approver }, index) => (
        <div key={index}>
          <h3 className="font-medium">{title}</h3>
          <p>{description}</p>
          <p className="text-muted">
            Who may ask: {may_ask.join(", ") || "nobody"}. {approver === "lead" && "A lead approves."}
          </p>
        </div>
      ))}
    </Card>
  );
}

export function Rules({ company: { policy, incidents } }: { company: Schemas["CompanyView"] }) {
  const { refunds, credits, approval } = policy;
  const money = (amount: string | null | undefined) =>
    amount ? formatMoney(amount, policy.currency) : "Not set";
  const titleOf = (plan: string) => policy.plans[plan]?.title ?? humanise(plan);
  return (
    <div className="grid grid-cols-1 gap-3 md:grid-cols-2">
      <Card title="Refunds">
        <Facts
          rows={[
            ["Window", plural(refunds.window_days, "day")],
            ...(refunds.yearly_window_days == null
              ? []
              : [["Window for a year's charge", plural(refunds.yearly_window_days, "day")] as const]),
            ...(refunds.not_refundable?.length
              ? [["Only a lead returns", refunds.not_refundable.map(humanise).join(", ")] as const]
              : []),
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
              ({ from_hours, percent, plans }) =>
                [
                  `Outage from ${from_hours} h${plans ? ` on ${plans.map(titleOf).join(", ")}` : ""}`,
                  `${percent}% of a month`,
                ] as const,
            ),
          ]}
        />
      </Card>
      <Card title="Plans">
        <Facts
          rows={Object.entries(policy.plans).map(([name, plan]) => [
            titleOf(name) + (plan.addon ? " (add-on)" : ""),
            <Prices key={name} plan={plan} currency={policy.currency} />,
          ])}
        />
      </Card>
      <OwnActions actions={Object.values(policy.actions ?? {})} />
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
