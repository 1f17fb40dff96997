import { TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { Preview } from "@/lib/api/types";

import { useDecide } from "../api";

export function DenyForm({ ticketId, preview }: { ticketId: string; preview: Preview }) {
  const decide = useDecide(ticketId);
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
      <TextArea
        label="Reply (optional)"
        hint="Left empty, a standard refusal answers the agent's proposal, and nothing answers one that staff wrote."
        name="reply"
      />
    </Form>
  );
}
