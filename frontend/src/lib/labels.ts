import type { ActionKind, Recipient } from "./api/types";

export const ACTION_NAMES: Record<ActionKind, string> = {
  refund: "Refund",
  credit: "Credit",
  credit_reversal: "Credit reversal",
  tier_change: "Plan change",
  suspend: "Suspension",
  reactivate: "Reactivation",
  escalate: "Escalation",
  resolve: "Answer",
};

export const RECIPIENT_NAMES: Record<Recipient, string> = {
  requester: "the requester",
  account_holder: "the account holder",
};

export const engineName = (engine: string) => (engine === "llm" ? "language model" : "built-in engine");
