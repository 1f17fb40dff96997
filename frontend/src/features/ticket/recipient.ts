import type { Evidence, Recipient } from "@/lib/api/types";
import { RECIPIENT_NAMES } from "@/lib/labels";

export const nameWithAddress = (to: Recipient, address: string | null | undefined) =>
  address ? `${RECIPIENT_NAMES[to]}, ${address}` : RECIPIENT_NAMES[to];

/** Who would get a reply that is written now. */
export function describeRecipient(to: Recipient, { ticket, customer, copies }: Evidence) {
  if (to === "account_holder") return nameWithAddress(to, customer?.email);
  const requester = nameWithAddress(to, ticket.requester?.email);
  return copies.length > 0 ? `${requester}, with ${copies.join(", ")} in copy` : requester;
}
