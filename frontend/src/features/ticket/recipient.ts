import type { Evidence, Recipient } from "@/lib/api/types";
import { RECIPIENT_NAMES } from "@/lib/labels";

export function describeRecipient(to: Recipient, { ticket, customer }: Evidence) {
  const address = to === "requester" ? ticket.requester?.email : customer?.email;
  return address ? `${RECIPIENT_NAMES[to]}, ${address}` : RECIPIENT_NAMES[to];
}
