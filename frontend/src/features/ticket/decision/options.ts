import type { Schemas } from "@/lib/api/types";
import { formatDate, formatMoney } from "@/lib/format";

type Choice = Schemas["Choice"];

/** One line in the list of what can be proposed. */
export interface Option extends Pick<Choice, "amount" | "currency" | "obstacle" | "overridable" | "reasons"> {
  name: string;
  wish: Pick<Schemas["NewProposal"], "action" | "charge_id" | "plan" | "incident_id">;
}

const UNHINDERED = { amount: null, currency: null, obstacle: null, overridable: false, reasons: [] };

/** For a company that lists no outages, where the hours come from the ticket. */
export const UNLISTED_OUTAGE: Option = {
  ...UNHINDERED,
  name: "Credit for an outage",
  wish: { action: "credit" },
};

export const WITHOUT_ACTION: Option[] = [
  { ...UNHINDERED, name: "Answer, with nothing to carry out", wish: { action: "resolve" } },
  { ...UNHINDERED, name: "Hand the ticket to a person", wish: { action: "escalate" } },
];

function nameOf(choice: Choice, ledger: Schemas["EntryView"][]) {
  const charge = ledger.find((entry) => entry.id === choice.charge_id);
  if (charge)
    return `Refund ${charge.id}: ${formatMoney(charge.amount, charge.currency)}, ${formatDate(charge.occurred_at)}, ${charge.description}`;
  if (choice.action !== "credit") return choice.label;
  return choice.incident_id ? `Credit for outage ${choice.incident_id}` : "Goodwill credit";
}

export const optionsOf = (choices: Choice[], ledger: Schemas["EntryView"][]): Option[] =>
  choices.flatMap((choice) => {
    const { action, charge_id, plan, incident_id } = choice;
    // A credit is taken back by reverting it.
    if (action === "credit_reversal") return [];
    return { ...choice, name: nameOf(choice, ledger), wish: { action, charge_id, plan, incident_id } };
  });

export const groupOf = ({ obstacle, overridable }: Option) =>
  !obstacle ? "Within the policy" : overridable ? "Needs a lead's override" : "Not possible";

export const GROUPS = ["Within the policy", "Needs a lead's override", "Not possible"] as const;
