import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { TextTable } from "@/components/ui/table";
import type { Schemas } from "@/lib/api/types";
import { formatDuration } from "@/lib/format";
import { engineName, stepName } from "@/lib/labels";

type Step = Schemas["Step"];

const detailsOf = (step: Step) =>
  [
    step.actor,
    step.model ?? (step.engine && engineName(step.engine)),
    Number(step.cost_usd) > 0 && `${step.cost_usd} USD`,
    step.duration_ms != null && formatDuration(step.duration_ms / 1000),
    step.at && new Date(step.at).toLocaleTimeString(),
  ]
    .filter(Boolean)
    .join(" · ");

function Query({ query: { sql, error, columns = [], rows = [] } }: { query: Schemas["Attempt"] }) {
  return (
    <div className="mt-1.5 overflow-clip rounded-md border text-xs">
      <pre className="bg-page px-4 py-2 whitespace-pre-wrap">{sql}</pre>
      {error && (
        <p className="px-4 py-2">
          <Badge tone="bad">Refused</Badge> {error}
        </p>
      )}
      {!error && rows.length === 0 && <p className="px-4 py-2 text-muted">No rows.</p>}
      {rows.length > 0 && (
        <div className="whitespace-nowrap">
          <TextTable label="Rows" columns={columns} rows={rows} />
        </div>
      )}
    </div>
  );
}

export function StepList({ steps }: { steps: Step[] }) {
  return (
    <ol aria-label="Steps" className="ml-1 space-y-2.5 border-l">
      {steps.map((step, index) => (
        <li
          key={index}
          className="relative pl-4 before:absolute before:top-1.5 before:-left-1 before:size-[7px] before:rounded-full before:bg-edge"
        >
          <div className="flex flex-wrap items-baseline justify-between gap-x-3">
            <span className="font-medium">{stepName(step.step)}</span>
            <span className="text-xs text-muted tabular-nums">{detailsOf(step)}</span>
          </div>
          <p className="text-muted">{step.message}</p>
          {step.failovers?.map((failover, at) => (
            <Notice key={at} tone="warn">
              {failover}
            </Notice>
          ))}
          {step.query && <Query query={step.query} />}
        </li>
      ))}
    </ol>
  );
}
