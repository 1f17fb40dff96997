import type { Recipient, Schemas } from "./api/types";
import { humanise } from "./format";

export const RECIPIENT_NAMES: Record<Recipient, string> = {
  requester: "the requester",
  account_holder: "the account holder",
};

export const engineName = (engine: string) => (engine === "llm" ? "language model" : "built-in engine");

/** As they read in the middle of a sentence. */
export const EXECUTOR_NAMES: Record<Schemas["Receipt"]["executor"], string> = {
  ledger: "the local ledger",
  stripe: "Stripe",
  webhook: "your backend",
  manual: "a person",
};

export const HELPDESK_NAMES: Partial<Record<string, string>> = { zendesk: "Zendesk", chatwoot: "Chatwoot" };

export const CONNECTION_NAMES: Partial<Record<string, string>> = {
  ...HELPDESK_NAMES,
  source: "Data source",
  imap: "Incoming mail (IMAP)",
  smtp: "Outgoing mail (SMTP)",
  zendesk_articles: "Zendesk's Help Center",
  chatwoot_articles: "Chatwoot's help centre",
  webhook: "Event webhook",
  slack: "Slack",
};

// Only those whose code does not already say it.
const EVENT_NAMES: Record<string, string> = {
  "action.unknown": "Action not yet confirmed",
  "action.unsettled": "Action's result unknown",
  "action.settled": "Action settled by a person",
  "action.paid": "Pending refund paid",
  "action.done_late": "Action went through after all",
  "person.code_added": "Code added",
  "person.code_removed": "Code removed",
  "person.connected": "Account at the provider connected",
  "sign_in.rules_changed": "Sign-in rules changed",
  "delivery.retried": "Reply queued again",
  "delivery.dismissed": "Undelivered reply dismissed",
  "mail.dismissed": "Set-aside message dismissed",
  "execution.reconciled": "Payments reconciled after a restore",
};

/** `action.done` is also logged for a refund that is only pending, and `action.failed` for one that fails late. */
export function eventName(event: string, data: Record<string, unknown> = {}) {
  if (event === "action.done" && data.pending) return "Refund pending";
  if (event === "action.failed" && data.late) return "Refund failed after all";
  return EVENT_NAMES[event] ?? humanise(event);
}

const STEP_NAMES: Record<string, string> = {
  write_sql: "Write SQL",
  run_sql: "Run SQL",
  message: "New message",
  draft: "Draft kept",
  mail: "Mail delivery",
  task: "Task for a person",
  settle: "Settled by a person",
  shadow: "Shadow mode",
  void: "Voided",
};

export const stepName = (step: string) => STEP_NAMES[step] ?? humanise(step);
