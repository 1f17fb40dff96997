import { TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { Evidence, Preview, Ticket } from "@/lib/api/types";

import { useDecide } from "../api";
import { useTicketDraft } from "../drafts";
import { whyNotStill } from "./why-not-still";

function replyHint({ shadow }: Ticket, { action }: Preview) {
  if (shadow) return "This is a shadow ticket, so the reply is kept and not sent.";
  if (action === "resolve") return "Left empty, nothing is sent and the ticket goes to a person.";
  return "Left empty, a standard refusal answers the agent's proposal, and nothing answers one that staff wrote.";
}

export function DenyForm({
  evidence,
  opened,
  onDone,
}: {
  evidence: Evidence;
  opened: Preview;
  onDone: () => void;
}) {
  const { ticket } = evidence;
  const draft = useTicketDraft(ticket.id, "deny");
  const decide = useDecide(ticket.id, draft.discard);
  return (
    <Form
      submitLabel="Deny proposal"
      request={decide}
      whyNot={whyNotStill(opened, evidence)}
      onSubmit={(field) =>
        decide.mutate(
          {
            proposal_id: opened.proposal_id,
            decision: "deny",
            note: field("note"),
            reply: field("reply").trim() || undefined,
          },
          { onSuccess: onDone },
        )
      }
    >
      <p className="text-muted">{opened.label}</p>
      <TextArea
        label="Reason"
        hint="For staff and the audit log. The customer never sees it."
        {...draft.bind("note")}
        rows={2}
        required
      />
      <TextArea label="Reply (optional)" hint={replyHint(ticket, opened)} {...draft.bind("reply")} />
    </Form>
  );
}
