import { isStuck } from "@/components/delivery-state";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";

import { type LoadedEvidence, useMail } from "../api";
import { CustomerPicker } from "../casework/customer-picker";
import { TicketDialogButton } from "../dialogs";
import { GuardLayers } from "../evidence/guard-layers";
import { holdOn } from "../hold";
import { HistoryEntry } from "../record/history-entry";
import { waitingDraft } from "../thread/thread";
import { WrittenSince } from "../thread/written-since";
import { LeftOpen } from "./left-open";
import { ProposeButton } from "./propose-button";
import { UndoButton } from "./undo-button";

export function OutcomeCard({ evidence }: { evidence: LoadedEvidence }) {
  const { ticket, history, permissions } = evidence;
  const item = history.find(({ proposal }) => proposal.id === ticket.proposal?.id);
  // An approval is undone as a whole, and only before its first action has an effect.
  const first = item?.actions[0];
  const undoUntil = first?.held ? null : first?.undo_until;
  const isUndelivered = useMail(ticket.id).data?.deliveries.some(isStuck);
  const hold = holdOn(evidence);
  return (
    <Card title="Outcome">
      <div role="status" className="space-y-3">
        {item ? (
          <HistoryEntry ticketId={ticket.id} item={item} prominent />
        ) : (
          <p className="text-muted">Nothing was proposed.</p>
        )}
        {item && ticket.status !== "closed" && <LeftOpen proposal={item.proposal} />}
        {hold && <Notice tone="warn">{hold}</Notice>}
        {ticket.shadow && <Notice tone="accent">Shadow ticket: nothing on it is sent or carried out.</Notice>}
        {isUndelivered && (
          <Notice tone="bad">
            A reply has not reached the customer. Send it again or dismiss it, in the conversation.
          </Notice>
        )}
        {!ticket.shadow && waitingDraft(evidence) && (
          <Notice tone="warn">The customer has not been told yet. A draft waits in the conversation.</Notice>
        )}
      </div>
      {ticket.status === "escalated" && !ticket.taken && (
        <Notice tone="warn">This ticket waits for a person to take it.</Notice>
      )}
      <WrittenSince evidence={evidence} />
      <div className="flex flex-wrap gap-2 empty:hidden">
        {item && first?.undo.allowed && (
          <UndoButton
            ticketId={ticket.id}
            proposalId={item.proposal.id}
            deadline={undoUntil ? Date.parse(undoUntil) + evidence.clockAheadMs : null}
          />
        )}
        <ProposeButton label="Propose an action" evidence={evidence} />
        {!ticket.customer && permissions.pick_customer?.allowed && (
          <TicketDialogButton label="Pick the customer" title="Pick the customer">
            {(now, close) => <CustomerPicker evidence={now} onDone={close} />}
          </TicketDialogButton>
        )}
      </div>
      {item && <GuardLayers reports={item.proposal.guard} />}
    </Card>
  );
}
