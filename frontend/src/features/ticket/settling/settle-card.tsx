import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import type { Action, Evidence, Schemas } from "@/lib/api/types";
import { formatDate, formatMoney } from "@/lib/format";
import { EXECUTOR_NAMES } from "@/lib/labels";

import { ActionList } from "../record/action-outcome";
import { Approvals } from "../record/approvals";
import { LastWord } from "../thread/last-word";
import { WrittenSince } from "../thread/written-since";
import { SettleButtons } from "./settle-buttons";

interface Props {
  item: Schemas["HistoryItem"];
  action: Action;
  evidence: Evidence;
}

function whereToFindIt({ item: { proposal }, action, evidence }: Props) {
  // The ticket may be about another customer by now.
  const customer = evidence.customer?.id === proposal.customer_id ? evidence.customer : null;
  const charge = customer?.billing.find(({ id }) => id === action.charge_id);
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
export function SettleCard({ item, action, evidence }: Props) {
  const allActions = item.actions.length > 1 && (
    <ActionList ticketId={evidence.ticket.id} actions={item.actions} />
  );
  const isTask = action.waits_for === "task";
  // Until a worker has recorded a person's word, the action still looks open. Nobody must do it a second time.
  if (!action.settle.allowed && evidence.ticket.status === "executing") {
    return (
      <Card title="Outcome">
        <p className="text-lg leading-snug font-semibold tracking-tight">{action.label}</p>
        <Notice role="status">A person has said whether this was done. That is being recorded.</Notice>
        {allActions}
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
        {isTask ? action.instruction : action.label}
      </p>
      {isTask ? (
        <p>
          {allActions ? "This has not been done yet." : "Nothing has been done yet."} Do this in your own
          system, then mark it done.
        </p>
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
        <Facts rows={whereToFindIt({ item, action, evidence })} />
      </div>
      <Approvals approvals={item.approvals} />
      <WrittenSince evidence={evidence} />
      <SettleButtons action={action} />
      {allActions}
    </Card>
  );
}
