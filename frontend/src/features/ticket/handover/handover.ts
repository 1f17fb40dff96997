import type { Evidence } from "@/lib/api/types";
import { openHandover } from "@/lib/handover";

export const handoverOf = ({ ticket }: Evidence) => openHandover(ticket);

/** Its draft, until it has been sent, a colleague has replied or the customer has written again. */
export function unusedDraft(evidence: Evidence) {
  const draft = handoverOf(evidence)?.draft;
  const since = Date.parse(evidence.ticket.proposal?.created_at ?? "");
  const isOutdated = evidence.messages.some(
    ({ kind, author, body, sent_elsewhere, created_at }) =>
      Date.parse(created_at) > since &&
      (kind === "inbound" || (kind === "reply" && (author !== null || sent_elsewhere || body === draft))),
  );
  return isOutdated ? undefined : draft;
}
