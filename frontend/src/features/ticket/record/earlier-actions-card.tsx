import { Card } from "@/components/ui/card";
import type { Action, Evidence } from "@/lib/api/types";

import { needsAPerson } from "../settling/settle-card";
import { HistoryEntry } from "./history-entry";

const isPartlyReverted = (action: Action | null) => action?.reverted_amount && action.revert.allowed;

/** The conversation can move on while a refund is pending, and that refund can still fail. */
export function EarlierActionsCard({ evidence: { ticket, history } }: { evidence: Evidence }) {
  const notDone = history.filter(
    (item) =>
      item.proposal.id !== ticket.proposal?.id &&
      (item.action?.waits_for || item.action?.state === "failed" || isPartlyReverted(item.action)) &&
      !needsAPerson(item),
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
