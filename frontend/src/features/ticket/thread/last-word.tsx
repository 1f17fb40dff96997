import { Time } from "@/components/ui/time";
import type { Evidence } from "@/lib/api/types";

import { MessageText } from "./message-text";
import { latestFollowUp } from "./thread";

interface Props {
  evidence: Evidence;
  /** Leaves out a message that the same card lists as written since the request. */
  unlessListed?: boolean;
}

/** Repeats a follow-up beside the buttons, since it may take back what the first message asked for. */
export function LastWord({ evidence, unlessListed }: Props) {
  const message = latestFollowUp(evidence.messages);
  const isListed = evidence.written_since.some(({ message_id }) => message_id === message?.id);
  if (!message || (unlessListed && isListed)) return null;
  return (
    <figure className="rounded-md border border-accent px-3 py-2">
      <figcaption className="mb-1.5 text-xs text-muted">
        <span className="font-medium text-accent">The customer wrote last</span> ·{" "}
        <Time at={message.created_at} />
      </figcaption>
      <MessageText label="The customer's last message" text={message.body} isShort />
    </figure>
  );
}
