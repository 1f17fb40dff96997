import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import type { Evidence, Preview } from "@/lib/api/types";

import { useTake } from "../api";
import { whyNotStill } from "../decision/why-not-still";
import { TicketDialogButton } from "../dialogs";

function TakeForm({ evidence, opened, onDone }: { evidence: Evidence; opened: Preview; onDone: () => void }) {
  const take = useTake(evidence.ticket.id);
  const isEscalation = opened.action === "escalate";
  return (
    <Form
      submitLabel={isEscalation ? "Approve and take" : "Set aside and take"}
      request={take}
      whyNot={whyNotStill(opened, evidence)}
      onSubmit={() => take.mutate({ proposal_id: opened.proposal_id }, { onSuccess: onDone })}
    >
      <p className="font-medium">{opened.label}</p>
      <p>
        {isEscalation
          ? "Taking the ticket approves this escalation, with its reply as it was proposed."
          : "Taking the ticket sets this proposal aside, with any approval that it has. Nothing is sent or carried out."}
      </p>
    </Form>
  );
}

/** Asks first when a proposal waits, since taking the ticket ends it. */
export function TakeButton({ evidence, take }: { evidence: Evidence; take: ReturnType<typeof useTake> }) {
  const { preview, permissions } = evidence;
  if (!permissions.take?.allowed) return null;
  return preview ? (
    <TicketDialogButton label="Take" title="Take the ticket?">
      {(now, close) => <TakeForm evidence={now} opened={preview} onDone={close} />}
    </TicketDialogButton>
  ) : (
    <Button disabled={take.isPending} onClick={() => take.mutate({ proposal_id: null })}>
      Take
    </Button>
  );
}
