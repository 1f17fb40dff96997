import { DialogButton } from "@/components/ui/dialog-button";
import type { Evidence } from "@/lib/api/types";

import { CloseForm } from "./close-form";
import { EvalCaseForm } from "./eval-case-form";
import { NoteForm } from "./note-form";
import { ReplyForm } from "./reply-form";

export function CaseActions({ evidence }: { evidence: Evidence }) {
  const { ticket, permissions } = evidence;
  return (
    <div className="flex flex-wrap">
      {permissions.reply?.allowed && (
        <DialogButton variant="quiet" label="Reply" hotkey="r" title="Reply to the customer">
          {(close) => <ReplyForm evidence={evidence} onDone={close} />}
        </DialogButton>
      )}
      {permissions.note?.allowed && (
        <DialogButton variant="quiet" label="Add note" hotkey="n" title="Add a note">
          {(close) => <NoteForm ticketId={ticket.id} onDone={close} />}
        </DialogButton>
      )}
      {permissions.close?.allowed && (
        <DialogButton variant="quiet" label="Close" title="Close the ticket">
          {() => <CloseForm ticketId={ticket.id} />}
        </DialogButton>
      )}
      {permissions.note?.allowed && ticket.proposal && (
        <DialogButton variant="quiet" label="Save as eval case" title="Save as an eval case">
          {() => <EvalCaseForm evidence={evidence} />}
        </DialogButton>
      )}
    </div>
  );
}
