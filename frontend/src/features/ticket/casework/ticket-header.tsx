import { useQuery } from "@tanstack/react-query";
import { ExternalLink } from "lucide-react";

import { RevealedText } from "@/components/revealed-text";
import { StatusBadge, TicketMarks } from "@/components/status-badge";
import { Badge } from "@/components/ui/badge";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Select } from "@/components/ui/select";
import { peopleQuery } from "@/lib/api/people";
import type { Evidence } from "@/lib/api/types";
import { webAddress } from "@/lib/web-address";

import { useAssign, useTake } from "../api";
import { holdOn } from "../hold";
import { helpdeskOf } from "../recipient";
import { TakeButton } from "./take-button";

function TheirTicket({ evidence }: { evidence: Evidence }) {
  const { external } = evidence.ticket;
  if (!external) return null;
  const link = webAddress(external.url);
  const name = (
    <span className="truncate">
      {helpdeskOf(evidence) ?? "External"} <RevealedText text={`#${external.id}`} />
    </span>
  );
  const look = "inline-flex max-w-56 items-center gap-1 text-xs";
  return link ? (
    <a className={`link ${look}`} href={link} target="_blank" rel="noreferrer">
      {name} <ExternalLink className="size-3!" />
    </a>
  ) : (
    <span className={`text-muted ${look}`}>{name}</span>
  );
}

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
        <TheirTicket evidence={evidence} />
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
