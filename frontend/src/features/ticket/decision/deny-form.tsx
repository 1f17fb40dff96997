import { TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { Preview, Ticket } from "@/lib/api/types";

import { useDecide } from "../api";

function replyHint({ shadow }: Ticket, { action }: Preview) {
  if (shadow) return "This is a shadow ticket, so the reply is kept and not sent.";
  if (action === "resolve") return "Left empty, nothing is sent and the ticket goes to a person.";
  return "Left empty, a standard refusal answers the agent's proposal, and nothing answers one that staff wrote.";
}

export function DenyForm({ ticket, preview }: { ticket: Ticket; preview: Preview }) {
  const decide = useDecide(ticket.id);
  return (
    <Form
      submitLabel="Deny proposal"
      request={decide}
      onSubmit={(field) =>
        decide.mutate({
          proposal_id: preview.proposal_id,
          decision: "deny",
          note: field("note"),
          reply: field("reply").trim() || undefined,
        })
      }
    >
      <p className="text-muted">{preview.label}</p>
      <TextArea
        label="Reason"
        hint="For staff and the audit log. The customer never sees it."
        name="note"
        rows={2}
        required
      />
      <TextArea label="Reply (optional)" hint={replyHint(ticket, preview)} name="reply" />
    </Form>
  );
}
