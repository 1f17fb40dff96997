import type { ReactNode } from "react";
import { Link, useLocation } from "react-router";

import { Time } from "@/components/ui/time";
import type { Evidence } from "@/lib/api/types";

import { MessageText } from "./message-text";

/** What the customer's people have written, on any ticket, while the action is open. It may take the request back. */
export function WrittenSince({ evidence, children }: { evidence: Evidence; children?: ReactNode }) {
  const { ticket, written_since: messages } = evidence;
  const { search } = useLocation();
  if (messages.length === 0) return null;
  return (
    <section
      aria-label="Written since the request"
      className="space-y-2 rounded-md border border-warn px-3 py-2"
    >
      <p role="alert" className="font-medium text-warn">
        Written since the request
      </p>
      <ol className="space-y-2">
        {messages.map((message) => (
          <li key={message.message_id}>
            <p className="mb-0.5 text-xs text-muted">
              <bdi className="font-medium text-ink">{message.sender ?? "No address"}</bdi> ·{" "}
              {message.ticket_id === ticket.id ? (
                "on this ticket"
              ) : (
                <Link className="link" to={{ pathname: `/tickets/${message.ticket_id}`, search }}>
                  on #{message.ticket_number}
                </Link>
              )}{" "}
              · <Time at={message.created_at} />
            </p>
            <MessageText label={`Message on #${message.ticket_number}`} text={message.text} isShort />
          </li>
        ))}
      </ol>
      {children}
    </section>
  );
}
