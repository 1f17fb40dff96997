import type { Evidence, Recipient } from "@/lib/api/types";
import { HELPDESK_NAMES, RECIPIENT_NAMES } from "@/lib/labels";

export const nameWithAddress = (to: Recipient, address: string | null | undefined) =>
  address ? `${RECIPIENT_NAMES[to]}, ${address}` : RECIPIENT_NAMES[to];

/** The name of the helpdesk that the ticket lives in. */
export const helpdeskOf = ({ helpdesk }: Evidence) => (helpdesk ? HELPDESK_NAMES[helpdesk] : undefined);

/** Who would get a reply that is written now. */
export function describeRecipient(to: Recipient, { ticket, customer, copies }: Evidence) {
  if (to === "account_holder") return nameWithAddress(to, customer?.email);
  const requester = nameWithAddress(to, ticket.requester?.email);
  return copies.length > 0 ? `${requester}, with ${copies.join(", ")} in copy` : requester;
}
