import type { ActionKind, Schemas } from "@/lib/api/types";
import { formatMoney, humanise } from "@/lib/format";

type Terms = Pick<Schemas["ProposalView"], "action" | "amount" | "currency" | "charge_id" | "plan" | "label">;

/** What a person must do, where no executor does it. */
export function instructionFor({ action, amount, currency, charge_id, plan, label }: Terms) {
  const money = formatMoney(amount ?? "", currency ?? "");
  const instructions: Partial<Record<ActionKind, string>> = {
    refund: `Refund ${money} of charge ${charge_id} to its original payment method.`,
    credit: `Add a credit of ${money} to the customer's balance.`,
    credit_reversal: `Take a credit of ${money} back off the customer's balance.`,
    tier_change: `Move the account to the ${humanise(plan ?? "")} plan.`,
    suspend: "Suspend the account.",
    reactivate: "Reactivate the account.",
  };
  return instructions[action] ?? label;
}
