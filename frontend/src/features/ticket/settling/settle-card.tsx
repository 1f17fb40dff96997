import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import type { Action, Evidence, Schemas } from "@/lib/api/types";
import { formatDate, formatMoney } from "@/lib/format";
import { EXECUTOR_NAMES } from "@/lib/labels";

import { Approvals } from "../record/approvals";
import { LastWord } from "../thread/last-word";
import { WrittenSince } from "../thread/written-since";
import { instructionFor } from "./instruction";
import { SettleButtons } from "./settle-buttons";

type Item = Schemas["HistoryItem"];
type Unsettled = Item & { action: Action };

export const needsAPerson = (item: Item): item is Unsettled =>
  item.action?.waits_for === "task" || item.action?.waits_for === "settlement";

function whereToFindIt({ proposal, action }: Unsettled, evidence: Evidence) {
  // The ticket may be about another customer by now.
  const customer = evidence.customer?.id === proposal.customer_id ? evidence.customer : null;
  const charge = customer?.billing.find(({ id }) => id === proposal.charge_id);
  const rows = {
    Customer: customer ? `${customer.name} (${customer.id})` : proposal.customer_id,
    "E-mail": customer?.email,
    Charge:
      charge &&
      [charge.description, formatMoney(charge.amount, charge.currency), formatDate(charge.occurred_at)]
        .filter(Boolean)
        .join(" · "),
    "Action id": action.waits_for === "settlement" && action.id,
  };
  return Object.entries(rows).filter(([, value]) => value);
}

/** A task to do by hand, or an action whose result a lead must find out. */
export function SettleCard({ item, evidence }: { item: Unsettled; evidence: Evidence }) {
  const { proposal, action } = item;
  const isTask = action.waits_for === "task";
  // Until a worker has recorded a person's word, the action still looks open. Nobody must do it a second time.
  if (!action.settle.allowed && evidence.ticket.status === "executing") {
    return (
      <Card title="Outcome">
        <p className="text-lg leading-snug font-semibold tracking-tight">{proposal.label}</p>
        <Notice role="status">A person has said whether this was done. That is being recorded.</Notice>
      </Card>
    );
  }
  return (
    <Card title={isTask ? "Task" : "Result unknown"}>
      {evidence.ticket.new_message && evidence.written_since.length === 0 && (
        <Notice tone="warn" role="alert">
          The customer has written since this was approved. Read that first.
        </Notice>
      )}
      <LastWord evidence={evidence} unlessListed />
      <p className="text-lg leading-snug font-semibold tracking-tight">
        {isTask ? instructionFor(proposal) : proposal.label}
      </p>
      {isTask ? (
        <p>Nothing has been done yet. Do this in your own system, then mark it done.</p>
      ) : (
        <>
          <Notice tone="bad">
            It was sent to {EXECUTOR_NAMES[action.executor ?? "webhook"]}, and no answer says whether it
            happened. {action.problem && `The last attempt: ${action.problem}`}
          </Notice>
          <p>
            It will not be sent again. Look it up there before anyone repeats it, then say what you found.
          </p>
        </>
      )}
      <div className="rounded-md border px-3 py-2">
        <Facts rows={whereToFindIt(item, evidence)} />
      </div>
      <Approvals approvals={item.approvals} />
      <WrittenSince evidence={evidence} />
      <SettleButtons action={action} label={proposal.label} />
    </Card>
  );
}
