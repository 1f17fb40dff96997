import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import type { Evidence } from "@/lib/api/types";

import { TicketDialogButton } from "../dialogs";
import { useReplying } from "../replying/replying";
import { CloseForm } from "./close-form";
import { CorrectionForm } from "./correction-form";
import { EvalCaseForm } from "./eval-case-form";
import { NoteForm } from "./note-form";

export function CaseActions({ evidence }: { evidence: Evidence }) {
  const { ticket, preview, permissions } = evidence;
  const replying = useReplying();
  return (
    <div className="flex flex-wrap">
      {/* While a proposal waits, the reply is the proposal's. At any other time one can be written, if not yet sent. */}
      {permissions.note?.allowed && !preview && (
        <Button variant="quiet" hotkey="r" onClick={replying.open}>
          Reply
        </Button>
      )}
      {permissions.note?.allowed && (
        <TicketDialogButton variant="quiet" label="Add note" hotkey="n" title="Add a note">
          {(_, close) => <NoteForm ticketId={ticket.id} onDone={close} />}
        </TicketDialogButton>
      )}
      {permissions.close?.allowed && (
        <DialogButton variant="quiet" label="Close" title="Close the ticket">
          {() => <CloseForm evidence={evidence} />}
        </DialogButton>
      )}
      {permissions.note?.allowed && (
        <DialogButton variant="quiet" label="Say what it meant" title="The agent misread this">
          {() => <CorrectionForm ticketId={ticket.id} />}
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
