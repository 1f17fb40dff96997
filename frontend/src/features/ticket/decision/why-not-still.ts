import type { Evidence, Preview } from "@/lib/api/types";

/** Why a dialog cannot act any more, if the proposal that it was opened on is not the one that waits. */
export function whyNotStill(opened: Preview | null, { preview }: Evidence) {
  if (opened?.proposal_id === preview?.proposal_id) return null;
  const change = preview ? "Another proposal waits now." : "The proposal no longer waits.";
  return `${change} Close this and read the ticket again. Anything that you typed is kept.`;
}
