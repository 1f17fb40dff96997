import { createContext, useState } from "react";

import type { Ticket } from "@/lib/api/types";

/** All that an approval would sign, as one value to compare. Null when nothing waits. */
export function termsOf({ status, proposal, reply }: Ticket) {
  if (status !== "awaiting_approval" || !proposal) return null;
  return JSON.stringify([proposal.id, proposal.actions.map(({ amount }) => amount), reply?.text, reply?.to]);
}

export const AcceptTermsContext = createContext<(ticket: Ticket) => void>(() => undefined);

/** Notices when the terms on screen are no longer those that the person began to read. */
export function useReview(ticket: Ticket) {
  const terms = termsOf(ticket);
  const [accepted, setAccepted] = useState(terms);
  if (accepted === null && terms !== null) setAccepted(terms);
  return {
    hasChanged: terms !== null && accepted !== null && terms !== accepted,
    accept: (seen: Ticket) => setAccepted(termsOf(seen)),
  };
}
