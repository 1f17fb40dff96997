import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { SelectField, TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { modesQuery } from "@/lib/api/modes";
import type { Evidence, Recipient } from "@/lib/api/types";

import { useMail, useReply } from "../api";
import { describeRecipient } from "../recipient";

export function ReplyForm({ evidence, onDone }: { evidence: Evidence; onDone: () => void }) {
  const { ticket, customer } = evidence;
  const reply = useReply(ticket.id);
  const isOnlyClaimed = customer !== null && ticket.identity?.proof === "claimed";
  const [chosen, setChosen] = useState<Recipient>("account_holder");
  const to = isOnlyClaimed ? chosen : "requester";
  const canMail = useQuery(modesQuery).data?.connections.some(({ name }) => name === "smtp");
  const wroteByMail = useMail(ticket.id).data?.letters.some(({ outgoing }) => !outgoing);
  const isMailed = canMail && (to === "account_holder" || wroteByMail);
  return (
    <Form
      submitLabel={isMailed ? "Send reply" : "Record reply"}
      request={reply}
      onSubmit={(field) =>
        reply.mutate({ text: field("text"), to: isOnlyClaimed ? to : null }, { onSuccess: onDone })
      }
    >
      <TextArea
        label="Reply"
        hint={
          isMailed
            ? `It goes by e-mail to ${describeRecipient(to, evidence)}.`
            : "It is recorded on the ticket and returned by the API. No e-mail is sent."
        }
        name="text"
        rows={6}
        required
      />
      {isOnlyClaimed && (
        <SelectField
          label="For"
          hint="The identity is only claimed. Keep anything about the account for its holder."
          value={chosen}
          onChange={({ target }) => setChosen(target.value as Recipient)}
        >
          <option value="account_holder">{describeRecipient("account_holder", evidence)}</option>
          <option value="requester">{describeRecipient("requester", evidence)}</option>
        </SelectField>
      )}
    </Form>
  );
}
