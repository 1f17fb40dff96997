import { kindTitle } from "@/lib/actions";
import type { Kind } from "@/lib/api/kinds";
import type { Schemas } from "@/lib/api/types";
import { eventName, EXECUTOR_NAMES } from "@/lib/labels";
import { listSome } from "@/lib/list-some";

type Entry = Schemas["AuditEntry"];

const onlySwitchesAccess = ({ event, data }: Entry) =>
  event === "person.changed" && typeof data.disabled === "boolean" && !data.role && !data.renamed;

/** Each action after a proposal's first has an approval entry of its own. */
export const isApproval = ({ event }: Entry) => event === "proposal.approved" || event === "action.approved";

export function titleOf(entry: Entry) {
  const { event, data, withdrawn } = entry;
  if (onlySwitchesAccess(entry)) return data.disabled ? "Person disabled" : "Person enabled";
  if (event === "person.password_changed") return "Password changed";
  if (withdrawn && !isApproval(entry)) return `Approval ${withdrawn}`;
  return eventName(event, data);
}

export function summaryOf(entry: Entry, kinds: Kind[]) {
  const { about, data, terms, files } = entry;
  return [
    about,
    data.key_id,
    typeof terms.action === "string" && kindTitle(kinds, terms.action),
    terms.amount && `${terms.amount} ${terms.currency}`,
    terms.plan,
    data.renamed && "name corrected",
    data.earlier_role ? `from ${data.earlier_role} to ${data.role}` : data.role,
    typeof data.disabled === "boolean" &&
      !onlySwitchesAccess(entry) &&
      (data.disabled ? "disabled" : "enabled"),
    terms.customer_id && `customer ${terms.customer_id}`,
    files && listSome(files),
    data.executor && `through ${EXECUTOR_NAMES[data.executor as keyof typeof EXECUTOR_NAMES]}`,
    typeof data.done === "boolean" && (data.done ? "as done" : "as not done"),
    ...["review", "shadow"].map(
      (mode) => typeof data[mode] === "boolean" && `${mode} ${data[mode] ? "on" : "off"}`,
    ),
    typeof data.passwords === "boolean" && `passwords ${data.passwords ? "on" : "off"}`,
    typeof data.code_required === "boolean" && `codes ${data.code_required ? "required" : "optional"}`,
    data.method === "provider" && "through the provider",
    data.with_code && "with a code",
    entry.event === "session.refused" && typeof data.reason === "string" && data.reason.replaceAll("_", " "),
    data.edited && "edited",
    data.final === false && "first of two approvals",
  ]
    .filter(Boolean)
    .join(" · ");
}
