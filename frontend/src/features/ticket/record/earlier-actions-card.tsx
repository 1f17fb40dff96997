import { Card } from "@/components/ui/card";
import type { Action, Evidence } from "@/lib/api/types";
import { needsAPerson } from "@/lib/progress";

import { HistoryEntry } from "./history-entry";

const isUnfinished = ({ waits_for, state, reverted_amount, revert }: Action) =>
  waits_for || state === "failed" || (reverted_amount && revert.allowed);

/** The conversation can move on while a refund is pending, and that refund can still fail. */
export function EarlierActionsCard({ evidence: { ticket, history } }: { evidence: Evidence }) {
  const notDone = history.filter(
    (item) =>
      item.proposal.id !== ticket.proposal?.id &&
      item.actions.some(isUnfinished) &&
      !item.actions.some(needsAPerson),
  );
  if (notDone.length === 0) return null;
  return (
    <Card title="Earlier on this ticket">
      {notDone.map((item) => (
        <HistoryEntry key={item.proposal.id} ticketId={ticket.id} item={item} />
      ))}
    </Card>
  );
}
