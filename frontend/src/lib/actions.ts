import type { Kind } from "./api/kinds";
import type { Terms } from "./api/types";
import { formatMoney, humanise } from "./format";

export const kindTitle = (kinds: Kind[], action: string) =>
  kinds.find(({ kind }) => kind === action)?.title ?? humanise(action);

/** What follows a kind's title where there is no room for the whole label. */
export const briefTerms = ({ amount, currency, plan }: Terms) =>
  amount && currency ? formatMoney(amount, currency) : plan && `to ${humanise(plan)}`;

/** An answer or an escalation has no actions, and stands for itself. */
export const partsOf = (proposal: Terms & { actions: Terms[] }) =>
  proposal.actions.length > 0 ? proposal.actions : [proposal];

/** The action whose amount an approver can lower. There is one only if no other has an amount. */
export function soleAmount<T extends Pick<Terms, "amount">>(actions: T[]) {
  const priced = actions.filter(({ amount }) => amount !== null);
  return priced.length === 1 ? priced[0] : undefined;
}

/** A sentence for each kind among `actions` that cannot be reverted. */
export const cannotBeTakenBack = (kinds: Kind[], actions: Pick<Terms, "action">[]) =>
  kinds
    .filter(({ kind, reversible }) => !reversible && actions.some(({ action }) => action === kind))
    .map(({ title }) => `${/^[AEIOU]/.test(title) ? "An" : "A"} ${title.toLowerCase()} cannot be taken back.`)
    .join(" ");
