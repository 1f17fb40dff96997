import { RevealedText } from "@/components/revealed-text";
import { Card } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import type { Customer } from "@/lib/api/types";
import { formatDate, humanise } from "@/lib/format";

export function PastTicketsCard({ tickets }: { tickets: Customer["past_tickets"] }) {
  if (tickets.length === 0) return null;
  return (
    <Card title="Imported tickets">
      {tickets.map((ticket) => (
        <Fold
          key={ticket.id}
          summary={
            <bdi className="min-w-0">
              <RevealedText text={ticket.subject || ticket.id} />
            </bdi>
          }
        >
          <p className="text-xs text-muted">
            {ticket.id} · {formatDate(ticket.opened_at)} · {humanise(ticket.status)}
          </p>
          <p dir="auto" className="whitespace-pre-wrap">
            <RevealedText text={ticket.body} />
          </p>
        </Fold>
      ))}
    </Card>
  );
}
