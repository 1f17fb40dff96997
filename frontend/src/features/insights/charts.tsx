import type { Schemas } from "@/lib/api/types";
import { ACTION_NAMES } from "@/lib/labels";

import { DailyChart } from "./daily-chart";
import { ShareChart } from "./share-chart";

const MONEY_ACTIONS = ["refund", "credit", "credit_reversal"] as const;
const dayFormat = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", timeZone: "UTC" });

export function Charts({ insights: { days, decisions, money } }: { insights: Schemas["Insights"] }) {
  const daily = (valuesOf: (day: Schemas["Day"]) => (number | string)[]) =>
    days.map((day) => ({ label: dayFormat.format(new Date(day.day)), values: valuesOf(day) }));
  // Currencies are never added together: each has its own chart.
  const currencies = money.length > 0 ? [...new Set(money.map((row) => row.currency))] : [null];

  return (
    <div className="grid grid-cols-1 gap-3 lg:grid-cols-2">
      <DailyChart
        title="Volume"
        series={["Other tickets", "Answered with no action"]}
        bars={daily((day) => [day.tickets - day.resolved, day.resolved])}
        empty="No tickets in this period"
      />
      <ShareChart
        title="Decisions on the agent's proposals"
        series={["Unchanged", "Edited", "Denied"]}
        bars={decisions.map((row) => ({
          label: ACTION_NAMES[row.action],
          values: [row.unchanged, row.edited, row.denied],
        }))}
        empty="Nothing was decided in this period"
      />
      {currencies.map((currency) => (
        <DailyChart
          key={currency}
          title={currency ? `Money moved, in ${currency}` : "Money moved"}
          series={MONEY_ACTIONS.map((action) => ACTION_NAMES[action])}
          bars={daily(({ day }) =>
            MONEY_ACTIONS.map(
              (action) =>
                money.find((row) => row.day === day && row.action === action && row.currency === currency)
                  ?.amount ?? 0,
            ),
          )}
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
