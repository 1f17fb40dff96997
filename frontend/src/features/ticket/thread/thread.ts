import type { Evidence, Message } from "@/lib/api/types";

const SHOWN_BEFORE_THE_LATEST = 2;

/** What the customer wrote last, if it is not all that they wrote. */
export function latestFollowUp(messages: Message[]) {
  const inbound = messages.filter(({ kind }) => kind === "inbound");
  return inbound.length > 1 ? inbound.at(-1) : undefined;
}

/** A long thread folds its start away, so that the customer's last message is near the top. */
export function splitThread(messages: Message[]) {
  const surplus = messages.findLastIndex(({ kind }) => kind === "inbound") - SHOWN_BEFORE_THE_LATEST;
  // A fold for one message would save nothing.
  const start = surplus > 1 ? surplus : 0;
  return { folded: messages.slice(0, start), shown: messages.slice(start) };
}

/** The draft that can still be sent. While a proposal is under way, the unsent reply is the proposal's. */
export function waitingDraft({ ticket: { status, reply }, messages }: Evidence) {
  const waits = ["needs_identity", "escalated", "needs_attention"].includes(status) && reply?.sent === false;
  return waits ? messages.findLast(({ kind }) => kind === "draft") : undefined;
}
