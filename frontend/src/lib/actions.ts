import type { Kind } from "./api/kinds";
import type { Terms } from "./api/types";
import { formatMoney, humanise, plural } from "./format";

export const kindTitle = (kinds: Kind[], action: string) =>
  kinds.find(({ kind }) => kind === action)?.title ?? humanise(action);

/** What follows a kind's title where there is no room for the whole label. */
export function briefTerms({ amount, currency, plan, quantity, days, name, when }: Terms) {
  if (amount && currency) return formatMoney(amount, currency);
  if (plan) return `to ${humanise(plan)}${quantity && quantity > 1 ? ` × ${quantity}` : ""}`;
  if (days) return `by ${plural(days, "day")}`;
  if (name) return humanise(name);
  return when && (when === "now" ? "now" : "at period end");
}

/** An answer or an escalation has no actions, and stands for itself. */
export const partsOf = (proposal: Terms & { actions: Terms[] }) =>
  proposal.actions.length > 0 ? proposal.actions : [proposal];

/** The action whose amount an approver can lower. There is one only if no other has an amount. */
export function soleAmount<T extends Pick<Terms, "amount">>(actions: T[]) {
  const priced = actions.filter(({ amount }) => amount !== null);
  return priced.length === 1 ? priced[0] : undefined;
}

/** A sentence for each kind of which `actions` hold one that cannot be reverted. */
export const cannotBeTakenBack = (kinds: Kind[], actions: Pick<Terms, "action" | "reversible">[]) =>
  kinds
    .filter(({ kind }) => actions.some(({ action, reversible }) => action === kind && !reversible))
    .map(({ title, reversible }) => {
      const article = reversible ? "This" : /^[AEIOU]/.test(title) ? "An" : "A";
      return `${article} ${title.toLowerCase()} cannot be taken back.`;
    })
    .join(" ");
