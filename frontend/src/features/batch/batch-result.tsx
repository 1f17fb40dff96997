import { Link } from "react-router";

import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";
import { plural } from "@/lib/format";

import type { Proposed } from "./api";
import { totalsOf } from "./totals";

function TicketLink({ ticket }: { ticket: Proposed }) {
  return (
    <Link className="underline underline-offset-2" to={`/tickets/${ticket.id}?tab=all`}>
      #{ticket.number}
    </Link>
  );
}

interface Props {
  tickets: Proposed[];
  result: Schemas["BatchResult"];
  onDone: () => void;
}

export function BatchResult({ tickets, result, onDone }: Props) {
  const approved = tickets.filter(({ proposal }) => result.approved.includes(proposal.id));
  const refused = tickets.filter(({ proposal }) => proposal.id in result.refused);
  const total = totalsOf(approved.map(({ proposal }) => proposal)).join(" + ");
  return (
    <div className="space-y-3">
      {approved.length > 0 && (
        <Notice tone="good" role="status">
          <p className="font-medium">
            Approved {plural(approved.length, "proposal")}
            {total && `, ${total} in all`}.
          </p>
          <ul aria-label="Approved" className="mt-1 max-h-[40dvh] space-y-1 overflow-y-auto">
            {approved.map((ticket) => (
              <li key={ticket.id}>
                <TicketLink ticket={ticket} /> <bdi>{ticket.customer?.name}</bdi>: {ticket.proposal.label}
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {refused.map((ticket) => (
        <Notice key={ticket.id} tone="warn" role="alert">
          <TicketLink ticket={ticket} /> was refused. {result.refused[ticket.proposal.id]}
        </Notice>
      ))}
      <div className="flex justify-end">
        <Button autoFocus onClick={onDone}>
          Done
        </Button>
      </div>
    </div>
  );
}
