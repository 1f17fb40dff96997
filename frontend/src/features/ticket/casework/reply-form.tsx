import { SelectField, TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { Evidence, Recipient } from "@/lib/api/types";

import { useReply } from "../api";
import { describeRecipient } from "../recipient";

export function ReplyForm({ evidence, onDone }: { evidence: Evidence; onDone: () => void }) {
  const { ticket, customer } = evidence;
  const reply = useReply(ticket.id);
  const isOnlyClaimed = customer !== null && ticket.identity?.proof === "claimed";
  return (
    <Form
      submitLabel="Record reply"
      request={reply}
      onSubmit={(field) =>
        reply.mutate(
          { text: field("text"), to: (field("to") || null) as Recipient | null },
          { onSuccess: onDone },
        )
      }
    >
      <TextArea
        label="Reply"
        hint="It is recorded on the ticket and returned by the API. No e-mail is sent."
        name="text"
        rows={6}
        required
      />
      {isOnlyClaimed && (
        <SelectField
          label="For"
          hint="The identity is only claimed. Keep anything about the account for its holder."
          name="to"
        >
          <option value="account_holder">{describeRecipient("account_holder", evidence)}</option>
          <option value="requester">{describeRecipient("requester", evidence)}</option>
        </SelectField>
      )}
    </Form>
  );
}
