import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import type { Schemas } from "@/lib/api/types";
import { formatMoney, humanise, plural } from "@/lib/format";
import { TOPICS } from "@/lib/topics";

import type { Report } from "./api";
import { Bar, Swatch } from "./bar";
import { FigureLink } from "./figure-link";
import { outcomeOf } from "./labels";

const PAYERS = [
  { payer: "would_pay", name: "The agent would propose", fill: "fill-chart-2" },
  { payer: "team_paid", name: "The team paid", fill: "fill-chart-3" },
] as const;

const SMALL_LINK = "link inline-flex min-h-6 min-w-6 items-center justify-end gap-1 tabular-nums";

const kindOf = ({ kind, currency }: Schemas["Payments"]) => `${humanise(kind)}s in ${currency}`;

/** What each figure's tickets are called, by its key. */
export function titlesOf({ outcomes, topics, money, comparisons, unknown }: Report) {
  const titles = new Map([...outcomes, ...comparisons, ...unknown].map(({ key, label }) => [key, label]));
  for (const { key, topic, outcomes: parts } of topics) {
    titles.set(key, TOPICS[topic]);
    for (const part of parts) titles.set(part.key, `${TOPICS[topic]}: ${part.label.toLowerCase()}`);
  }
  for (const row of money)
    for (const { payer, name } of PAYERS) titles.set(row[payer].key, `${kindOf(row)}: ${name.toLowerCase()}`);
  return titles;
}

function Headlines({ outcomes, tickets }: Report) {
  return (
    <div className="grid grid-cols-2 gap-3 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">
      {outcomes.map(({ key, label, tickets: count }) => (
        <FigureLink
          key={key}
          figure={key}
          className="rounded-lg border bg-surface px-4 py-3 hover:border-edge"
        >
          <span className="flex items-center gap-1.5 text-muted">
            <Swatch fill={outcomeOf(key).fill} /> {label}
          </span>
          <span className="block text-2xl font-semibold tracking-tight tabular-nums">
            {Math.round((100 * count) / tickets)}%
          </span>
          <span className="text-xs text-accent">{plural(count, "ticket")}</span>
        </FigureLink>
      ))}
    </div>
  );
}

function TopicsCard({ topics }: Report) {
  const most = Math.max(...topics.map(({ tickets }) => tickets));
  return (
    <Card title="By topic">
      <ul className="space-y-2">
        {topics.map(({ key, topic, tickets, outcomes }) => (
          <li key={key}>
            <div className="flex flex-wrap items-center gap-x-3">
              <FigureLink
                figure={key}
                className="mr-auto inline-flex min-h-6 items-center gap-1.5 hover:underline"
              >
                {TOPICS[topic]} <span className="text-muted tabular-nums">{tickets.toLocaleString()}</span>
              </FigureLink>
              {outcomes.map((part) => (
                <FigureLink
                  key={part.key}
                  figure={part.key}
                  title={part.label}
                  aria-label={`${TOPICS[topic]}, ${part.label.toLowerCase()}: ${part.tickets.toLocaleString()}`}
                  className={SMALL_LINK}
                >
                  <Swatch fill={outcomeOf(part.key).fill} /> {part.tickets.toLocaleString()}
                </FigureLink>
              ))}
            </div>
            <Bar
              parts={outcomes.map((part) => ({ size: part.tickets, ...outcomeOf(part.key) }))}
              whole={most}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function MoneyCard({ money }: Report) {
  return (
    <Card title="Money">
      {money.length === 0 && <Empty title="No refund or credit, by the agent or the team" />}
      {money.map((row) => (
        <div key={kindOf(row)} className="space-y-1">
          <h3 className="font-medium">{kindOf(row)}</h3>
          {PAYERS.map(({ payer, name, fill }) => (
            <div key={payer}>
              <FigureLink
                figure={row[payer].key}
                className="group flex min-h-6 items-center justify-between gap-3"
              >
                <span className="text-muted">{name}</span>
                <span className={SMALL_LINK}>{formatMoney(row[payer].amount, row.currency)}</span>
              </FigureLink>
              <Bar
                parts={[{ size: Number(row[payer].amount), fill }]}
                whole={Math.max(Number(row.would_pay.amount), Number(row.team_paid.amount))}
              />
            </div>
          ))}
        </div>
      ))}
    </Card>
  );
}

function Figures({ figures, hasBars }: { figures: Schemas["Figure"][]; hasBars?: true }) {
  const most = Math.max(...figures.map(({ tickets }) => tickets));
  return (
    <ul className="space-y-2">
      {figures.map(({ key, label, tickets }) => (
        <li key={key}>
          <FigureLink figure={key} className="flex items-baseline justify-between gap-3">
            {label} <span className={`${SMALL_LINK} shrink-0`}>{tickets.toLocaleString()}</span>
          </FigureLink>
          {hasBars && <Bar parts={[{ size: tickets, fill: "fill-chart-1" }]} whole={most} />}
        </li>
      ))}
    </ul>
  );
}

export function ReportView({ report }: { report: Report }) {
  if (report.tickets === 0) return <Empty title="There was no ticket to judge" />;
  return (
    <>
      <Headlines {...report} />
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
        <TopicsCard {...report} />
        <div className="space-y-3">
          <MoneyCard {...report} />
          <Card title="What the team then did">
            {report.comparisons.length === 0 ? (
              <Empty title="No payment to compare" />
            ) : (
              <Figures figures={report.comparisons} hasBars />
            )}
          </Card>
          <Card title="Not known as of then">
            {report.unknown.length > 0 && <Figures figures={report.unknown} />}
            <ul className="list-disc space-y-1 pl-4 text-xs text-muted">
              {report.assumed.map((sentence) => (
                <li key={sentence}>{sentence}</li>
              ))}
            </ul>
          </Card>
        </div>
      </div>
    </>
  );
}
