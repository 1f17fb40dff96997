import { RevealedText } from "@/components/revealed-text";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Evidence } from "@/lib/api/types";
import { hidesAnything } from "@/lib/reveal";

export function MessageCard({ evidence: { ticket, messages } }: { evidence: Evidence }) {
  const inbound = messages.filter((message) => message.kind === "inbound");
  const redacted = [...new Set(inbound.flatMap((message) => message.redacted))];
  return (
    <Card
      title="Message"
      aside={
        <>
          {inbound.some((message) => hidesAnything(message.body)) && (
            <Badge tone="bad">Hidden text is marked</Badge>
          )}
          <span className="min-w-0">
            {ticket.requester?.email && (
              <>
                <RevealedText text={ticket.requester.email} /> ·{" "}
              </>
            )}
            <Time at={ticket.created_at} />
          </span>
        </>
      }
    >
      <div
        role="group"
        aria-label="What the customer wrote"
        tabIndex={0}
        className="max-h-56 divide-y overflow-y-auto"
      >
        {inbound.map((message, index) => (
          <p key={index} dir="auto" className="py-2 whitespace-pre-wrap first:pt-0 last:pb-0">
            <RevealedText text={message.body} />
          </p>
        ))}
      </div>
      {redacted.length > 0 && (
        <p className="text-xs text-muted">
          Removed before it was stored: {redacted.join(", ").replaceAll("_", " ")}.
        </p>
      )}
      {ticket.flags.length > 0 && (
        <Notice tone={ticket.flags.some((flag) => flag.severity === "block") ? "bad" : "warn"}>
          <ul aria-label="Flags" className="space-y-1">
            {ticket.flags.map((flag, index) => (
              <li key={index}>{flag.message}</li>
            ))}
          </ul>
        </Notice>
      )}
    </Card>
  );
}
