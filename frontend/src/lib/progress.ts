/** How far an action has come. Only what has really happened is called done. */

import type { Tone } from "@/components/ui/tones";

import type { Action, Schemas, Ticket } from "./api/types";

export type Label = readonly [name: string, tone: Tone];

export const DELAYS: Record<NonNullable<Ticket["delay"]>, Label> = {
  held: ["Held", "warn"],
  unconfirmed: ["Not yet confirmed", "warn"],
  pending: ["Refund pending", "warn"],
};

export const WAITS: Record<NonNullable<Action["waits_for"]>, Label> = {
  task: ["To do by hand", "accent"],
  settlement: ["Result unknown", "bad"],
  answer: DELAYS.unconfirmed,
  payment: DELAYS.pending,
};

const STATES: Record<Schemas["ProposalView"]["state"] | Action["state"], Label> = {
  open: ["Waiting", "accent"],
  answered: ["Answered", "good"],
  approved: ["Approved", "accent"],
  denied: ["Denied", "bad"],
  void: ["Void", "warn"],
  replaced: ["Set aside", "neutral"],
  undone: ["Undone", "neutral"],
  sent: ["Being carried out", "accent"],
  done: ["Done", "good"],
  failed: ["Failed", "bad"],
  unknown: DELAYS.unconfirmed,
};

export const needsAPerson = ({ waits_for }: Action) => waits_for === "task" || waits_for === "settlement";

export const stoppedShort = (actions: Action[]) =>
  actions.some(({ state }) => state === "failed" || state === "void");

/** The action that says how far its proposal has come. It is the last only if all are really done. */
export const leastAdvanced = <T extends Pick<Action, "state" | "waits_for">>(actions: T[]) =>
  actions.find(({ state }) => state !== "done") ??
  actions.find(({ waits_for }) => waits_for) ??
  actions.at(-1) ??
  null;

export function progressOf(
  proposal: Pick<Schemas["ProposalView"], "state">,
  action: Pick<Action, "state" | "held" | "waits_for" | "problem"> | null,
): Label {
  if (!action) return STATES[proposal.state];
  if (action.held) return DELAYS.held;
  // Every call waits a moment for its answer, which is no cause for doubt.
  const isOnItsWay = action.state === "sent" && action.waits_for === "answer" && !action.problem;
  return action.waits_for && !isOnItsWay ? WAITS[action.waits_for] : STATES[action.state];
}
