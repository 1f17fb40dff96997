import { kindTitle } from "@/lib/actions";
import { type Kind, useKinds } from "@/lib/api/kinds";
import type { Schemas } from "@/lib/api/types";
import { formatMoney } from "@/lib/format";

import { DailyChart } from "./daily-chart";
import { OUTCOMES, outcomesOf } from "./decisions";
import { ShareChart } from "./share-chart";

const dayFormat = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", timeZone: "UTC" });

function Total({ currency, given, taken_back, net }: Schemas["Total"]) {
  return (
    <p className="tabular-nums">
      <span className="text-lg font-semibold">{formatMoney(net, currency)}</span>{" "}
      <span className="text-muted">
        in all{Number(taken_back) > 0 && `: ${given} given, less ${taken_back} taken back`}
      </span>
    </p>
  );
}

function DecisionsChart({ title, decisions }: { title: string; decisions: Schemas["Decisions"][] }) {
  const kinds = useKinds();
  return (
    <ShareChart
      title={title}
      series={OUTCOMES}
      bars={decisions.map((row) => ({ label: kindTitle(kinds, row.action), values: outcomesOf(row) }))}
      empty="Nothing was decided in this period"
    />
  );
}

export function Charts({ insights }: { insights: Schemas["Insights"] }) {
  const { days, decisions, shadow_decisions, money, totals } = insights;
  const moneyKinds = useKinds().filter(({ pays }) => pays);
  const daily = (valuesOf: (day: Schemas["Day"]) => (number | string)[]) =>
    days.map((day) => ({ label: dayFormat.format(new Date(day.day)), values: valuesOf(day) }));
  const moved = (day: string, { kind, pays }: Kind, currency?: string) => {
    const row = money.find((each) => each.day === day && each.action === kind && each.currency === currency);
    if (!row) return 0;
    return pays < 0 ? `-${row.amount}` : row.amount;
  };

  return (
    <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
      <DailyChart
        title="Volume"
        series={["Other tickets", "Answered with no action"]}
        bars={daily((day) => [day.tickets - day.resolved, day.resolved])}
        empty="No tickets in this period"
      />
      <DecisionsChart title="Decisions on the agent's proposals" decisions={decisions} />
      {shadow_decisions.length > 0 && (
        <DecisionsChart title="Decisions in shadow mode" decisions={shadow_decisions} />
      )}
      {/* Currencies are never added together: each has its own chart. */}
      {(totals.length > 0 ? totals : [null]).map((total) => (
        <DailyChart
          key={total?.currency ?? ""}
          title={total ? `Money moved, in ${total.currency}` : "Money moved"}
          total={total && <Total {...total} />}
          series={moneyKinds.map(({ title }) => title)}
          bars={daily(({ day }) => moneyKinds.map((kind) => moved(day, kind, total?.currency)))}
          empty="No money moved in this period"
        />
      ))}
      <DailyChart
        title="Model cost, in USD"
        series={["Cost"]}
        bars={daily((day) => [day.cost_usd])}
        empty="No model cost in this period"
      />
    </div>
  );
}
