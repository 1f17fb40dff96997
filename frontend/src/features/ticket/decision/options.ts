import type { Schemas } from "@/lib/api/types";

/** One line in the list of what can be proposed. */
export type Option = Pick<
  Schemas["Choice"],
  "title" | "proposes" | "form" | "amount" | "charge_id" | "obstacle" | "overridable" | "reasons"
>;

const PLAIN = { form: [], amount: null, charge_id: null, obstacle: null, overridable: false, reasons: [] };

export const WITHOUT_ACTION: Option[] = [
  { ...PLAIN, title: "Answer, with nothing to carry out", proposes: { action: "resolve" } },
  { ...PLAIN, title: "Hand the ticket to a person", proposes: { action: "escalate" } },
];

export const groupOf = ({ obstacle, overridable }: Option) =>
  !obstacle ? "Within the policy" : overridable ? "Needs a lead's override" : "Not possible";

export const GROUPS = ["Within the policy", "Needs a lead's override", "Not possible"] as const;
