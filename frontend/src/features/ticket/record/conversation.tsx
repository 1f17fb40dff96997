import { RevealedText } from "@/components/revealed-text";
import { Card } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import type { Evidence } from "@/lib/api/types";
import { cx } from "@/lib/cx";

import { describeRecipient } from "../recipient";

export function Conversation({ evidence }: { evidence: Evidence }) {
  const messages = evidence.messages.filter((message) => message.kind !== "inbound");
  if (messages.length === 0) return null;
  return (
    <Card title="Replies and notes">
      {messages.map(({ kind, body, author, recipient, created_at }, index) => (
        <figure
          key={index}
          className={cx(
            "rounded-md border px-3 py-2",
            kind === "note" ? "border-warn/20 bg-warn-soft" : "bg-page",
          )}
        >
          <figcaption className="mb-1.5 text-xs text-muted">
            {recipient ? `Reply recorded for ${describeRecipient(recipient, evidence)}` : "Note for staff"}
            {author && ` · ${author}`} · <Time at={created_at} />
          </figcaption>
          <p dir="auto" className="whitespace-pre-wrap">
            <RevealedText text={body} />
          </p>
        </figure>
      ))}
    </Card>
  );
}
