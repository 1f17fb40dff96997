import { Flag } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { RevealedText } from "@/components/revealed-text";
import { PriorityBadge, StatusBadge, TicketMarks } from "@/components/status-badge";
import { Badge } from "@/components/ui/badge";
import { Age } from "@/components/ui/time";
import { briefTerms, kindTitle, partsOf } from "@/lib/actions";
import { useKinds } from "@/lib/api/kinds";
import { useSession } from "@/lib/api/session";
import type { Ticket } from "@/lib/api/types";
import { openHandover } from "@/lib/handover";

function Proposed({ proposal }: { proposal: NonNullable<Ticket["proposal"]> }) {
  const kinds = useKinds();
  return partsOf(proposal).map((terms) => (
    <span key={terms.target} title={terms.label} className="block truncate">
      {kindTitle(kinds, terms.action)}{" "}
      <span className="font-medium text-ink tabular-nums">{briefTerms(terms)}</span>
    </span>
  ));
}

function FirstApproval({ by }: { by: NonNullable<Ticket["first_approver"]> }) {
  const isMine = useSession().id === by.id;
  return (
    <span className="block truncate text-xs font-medium text-ink">1 of 2, by {isMine ? "you" : by.name}</span>
  );
}

interface Props {
  ticket: Ticket;
  /** The queue that the row is in. The ticket's page keeps it, for next and previous. */
  search: string;
  checkbox?: ReactNode;
}

export function TicketRow({ ticket, search, checkbox }: Props) {
  const who = ticket.customer?.name ?? ticket.requester?.email ?? "Unknown sender";
  const priority = openHandover(ticket)?.priority ?? "normal";
  return (
    <li className="@container flex border-t first:border-t-0 focus-within:bg-accent-soft hover:not-focus-within:bg-page">
      {checkbox}
      <Link
        to={{ pathname: `/tickets/${ticket.id}`, search }}
        className="grid min-w-0 flex-1 grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-1 px-4 py-2.5 -outline-offset-2 @4xl:grid-cols-[12rem_minmax(0,1fr)_15rem_8rem_2rem]"
      >
        <span className="truncate">
          <span className="mr-1 inline-block min-w-7 text-xs text-muted tabular-nums">#{ticket.number}</span>{" "}
          <bdi>{who}</bdi>
        </span>
        <span className="text-right text-xs text-muted @4xl:order-last">
          <Age since={ticket.created_at} />
        </span>
        <span className="col-span-2 flex items-center gap-2 @4xl:col-span-1">
          {ticket.flags.length > 0 && (
            <Badge tone={ticket.flags.some((flag) => flag.severity === "block") ? "bad" : "warn"}>
              <Flag /> Flagged
            </Badge>
          )}
          {priority !== "normal" && <PriorityBadge priority={priority} />}
          <TicketMarks ticket={ticket} />
          <span className="flex-1 truncate text-muted">
            {ticket.subject && (
              <bdi className="mr-2 font-medium text-ink">
                <RevealedText text={ticket.subject} />
              </bdi>
            )}{" "}
            <bdi>
              <RevealedText text={ticket.text.slice(0, 160)} />
            </bdi>
          </span>
          {ticket.assignee && <Badge>{ticket.assignee.name}</Badge>}
        </span>
        <span className="truncate text-muted">
          {ticket.proposal && <Proposed proposal={ticket.proposal} />}
          {ticket.first_approver && <FirstApproval by={ticket.first_approver} />}
        </span>
        <span className="justify-self-end @4xl:justify-self-start">
          <StatusBadge ticket={ticket} />
        </span>
      </Link>
    </li>
  );
}
