import { Link, useSearchParams } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Facts } from "@/components/ui/facts";
import { Fold } from "@/components/ui/fold";
import { Loaded } from "@/components/ui/loaded";
import { Time } from "@/components/ui/time";
import { useKinds } from "@/lib/api/kinds";
import type { Schemas } from "@/lib/api/types";

import { useAudit } from "./api";
import { usableDay } from "./days";
import { isApproval, summaryOf, titleOf } from "./wording";

type Entry = Schemas["AuditEntry"];

function Row({ entry }: { entry: Entry }) {
  const kinds = useKinds();
  const fields = Object.entries({ entry: entry.position, ...entry.data, hash: entry.hash });
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-4 px-4 py-2 leading-6 md:grid-cols-[11rem_9rem_minmax(0,1fr)_4rem]">
      <span className="text-xs leading-6 text-muted">
        <Time at={entry.at} />
      </span>
      <span className="truncate">{entry.actor}</span>
      <div>
        <Fold
          summary={
            <span>
              <span className="mr-1 font-medium text-ink">{titleOf(entry)}</span> {summaryOf(entry, kinds)}{" "}
              {entry.withdrawn && isApproval(entry) && <Badge tone="warn">Later {entry.withdrawn}</Badge>}
              {entry.shadow && <Badge>Shadow</Badge>}
            </span>
          }
        >
          <div className="max-w-2xl pb-2 font-mono text-xs">
            <Facts
              rows={fields.map(([name, value]) => [
                name,
                typeof value === "string" ? value : JSON.stringify(value),
              ])}
            />
          </div>
        </Fold>
        {entry.note && <p className="pl-4">Reason: {entry.note}</p>}
        {entry.reason && <p className="pl-4">Reason: {entry.reason}</p>}
        {entry.override_reason && <p className="pl-4">Override: {entry.override_reason}</p>}
      </div>
      {entry.ticket_number !== null && (
        <Link className="link text-right tabular-nums" to={`/tickets/${entry.ticket_id}?tab=all`}>
          #{entry.ticket_number}
        </Link>
      )}
    </li>
  );
}

export function AuditLog() {
  const [params] = useSearchParams();
  const audit = useAudit(params);
  const [from, to] = [usableDay(params.get("from")), usableDay(params.get("to"))];
  return (
    <>
      <Loaded query={audit}>
        {(entries) =>
          entries.length > 0 ? (
            <ol aria-label="Entries" className="divide-y rounded-lg border bg-surface">
              {entries.map((entry) => (
                <Row key={entry.position} entry={entry} />
              ))}
            </ol>
          ) : (
            <Empty title="No entry matches">{to && from > to && "The range ends before it starts."}</Empty>
          )
        }
      </Loaded>
      {audit.hasNextPage && (
        <Button disabled={audit.isFetching} onClick={() => void audit.fetchNextPage()}>
          Show older entries
        </Button>
      )}
    </>
  );
}
