import { useQuery } from "@tanstack/react-query";

import { RevealedText } from "@/components/revealed-text";
import { StatusBadge, TicketMarks } from "@/components/status-badge";
import { Badge } from "@/components/ui/badge";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Select } from "@/components/ui/select";
import { peopleQuery } from "@/lib/api/people";
import type { Evidence } from "@/lib/api/types";

import { useAssign, useTake } from "../api";
import { holdOn } from "../hold";
import { TakeButton } from "./take-button";

export function TicketHeader({ evidence }: { evidence: Evidence }) {
  const { ticket, permissions } = evidence;
  const people = useQuery(peopleQuery).data ?? [];
  const assign = useAssign(ticket.id);
  const take = useTake(ticket.id);
  const { assignee } = ticket;
  const others = people.filter(
    ({ id, role, disabled }) => id !== assignee?.id && role !== "viewer" && !disabled,
  );
  // The assignee may be missing from the people: the owner always is.
  const assignable = assignee ? [assignee, ...others] : others;

  return (
    <div className="space-y-2">
      <title>{`Ticket ${ticket.number} · Countersign`}</title>
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="line-clamp-2 min-w-0 text-lg font-semibold tracking-tight max-sm:w-full">
          <span className="mr-1 font-normal text-muted">#{ticket.number}</span>{" "}
          <bdi>
            <RevealedText text={ticket.subject || "No subject"} />
          </bdi>
        </h1>
        {holdOn(evidence) ? <Badge tone="warn">Held</Badge> : <StatusBadge ticket={ticket} />}
        <TicketMarks ticket={ticket} />
        <div className="ml-auto flex gap-2">
          <Select
            label="Assignee"
            value={assignee?.id}
            disabled={!permissions.assign?.allowed}
            options={[["", "Unassigned"], ...assignable.map(({ id, name }) => [id, name] as const)]}
            onChange={(id) => assign.mutate({ person_id: id || null })}
          />
          <TakeButton evidence={evidence} take={take} />
        </div>
      </div>
      <ErrorNotice error={take.error ?? assign.error} />
    </div>
  );
}
