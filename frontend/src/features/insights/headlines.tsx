import type { Schemas } from "@/lib/api/types";
import { formatDuration, plural } from "@/lib/format";

import { countOf } from "./decisions";
import { percent, sum } from "./scale";

function Figure({ name, value, detail }: { name: string; value: string; detail: string }) {
  return (
    <div className="rounded-lg border bg-surface px-4 py-3">
      <dt className="text-muted">{name}</dt>
      <dd className="text-2xl font-semibold tracking-tight tabular-nums">{value}</dd>
      <dd className="text-xs text-muted">{detail}</dd>
    </div>
  );
}

const timing = ({ p50, p95 }: Schemas["Seconds"]) =>
  p50 === null || p95 === null
    ? { value: "–", detail: "Nothing to measure yet" }
    : { value: formatDuration(p50), detail: `Median; 95% within ${formatDuration(p95)}` };

export function Headlines({
  insights: { days, decisions, to_gate, to_decision },
}: {
  insights: Schemas["Insights"];
}) {
  const tickets = sum(days.map((day) => day.tickets));
  const resolved = sum(days.map((day) => day.resolved));
  const unchanged = sum(decisions.map((row) => row.unchanged));
  const decided = countOf(decisions);
  return (
    <dl className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      <Figure
        name="Tickets"
        value={tickets.toLocaleString()}
        detail={tickets ? `${percent(resolved, tickets)} answered with no action` : "None in this period"}
      />
      <Figure
        name="Approved unchanged"
        value={percent(unchanged, decided)}
        detail={`Of ${plural(decided, "decision")}`}
      />
      <Figure name="Time to a proposal" {...timing(to_gate)} />
      <Figure name="Time to a decision" {...timing(to_decision)} />
    </dl>
  );
}
