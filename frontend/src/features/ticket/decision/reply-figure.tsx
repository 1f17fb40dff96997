import type { ReactNode } from "react";

import { RevealedText } from "@/components/revealed-text";
import type { Evidence, Recipient } from "@/lib/api/types";

import { describeRecipient } from "../recipient";

interface Props {
  evidence: Evidence;
  to: Recipient;
  text: string;
  aside?: ReactNode;
}

/** The words that a decision would send, and to whom. */
export function ReplyFigure({ evidence, to, text, aside }: Props) {
  return (
    <figure className="rounded-md border bg-page px-3 py-2">
      <figcaption className="mb-1.5 flex items-center justify-between gap-2 text-xs text-muted">
        <span className="min-w-0">
          {evidence.ticket.shadow ? "Would reply" : "Reply"} to {describeRecipient(to, evidence)}
        </span>
        {aside}
      </figcaption>
      <p dir="auto" className="whitespace-pre-wrap">
        <RevealedText text={text} />
      </p>
    </figure>
  );
}
