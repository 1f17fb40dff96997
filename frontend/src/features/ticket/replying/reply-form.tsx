import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { SelectField, TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { modesQuery } from "@/lib/api/modes";
import type { Evidence, Recipient } from "@/lib/api/types";

import { useMail, useReply } from "../api";
import { useTicketDraft } from "../drafts";
import { unusedDraft } from "../handover/handover";
import { describeRecipient, helpdeskOf } from "../recipient";
import { LastWord } from "../thread/last-word";
import { latestFollowUp } from "../thread/thread";
import { ArticleLinks } from "./article-links";
import { useReplying } from "./replying";

export function ReplyForm({ evidence }: { evidence: Evidence }) {
  const { box, close } = useReplying();
  const { ticket, customer, messages, permissions } = evidence;
  const draft = useTicketDraft(ticket.id, "reply");
  const reply = useReply(ticket.id, draft.discard);
  const [wasLast] = useState(latestFollowUp(messages)?.id);
  const whyNot = permissions.reply?.why_not;
  const isOnlyClaimed = customer !== null && ticket.identity?.proof === "claimed";
  const to = (isOnlyClaimed ? (draft.fields.to ?? "account_holder") : "requester") as Recipient;
  const canMail = useQuery(modesQuery).data?.connections.some(({ name }) => name === "smtp");
  const wroteByMail = useMail(ticket.id).data?.letters.some(({ takes_replies }) => takes_replies);
  const isMailed = canMail && (to === "account_holder" || wroteByMail);
  const helpdesk = helpdeskOf(evidence);
  const isPosted = helpdesk !== undefined && (to === "requester" || !canMail);
  const way = isPosted ? `as a public comment in ${helpdesk}` : "by e-mail";
  // Kept as it was when the form opened, so that a live update does not empty the field.
  const [start] = useState(unusedDraft(evidence));
  const isTyped = draft.fields.text !== undefined;

  return (
    <Form
      submitLabel={isMailed || isPosted ? "Send reply" : "Record reply"}
      request={reply}
      whyNot={whyNot && `${whyNot} What you type is kept.`}
      onSubmit={(field) =>
        reply.mutate({ text: field("text"), to: isOnlyClaimed ? to : null }, { onSuccess: close })
      }
    >
      <TextArea
        label="Reply"
        hint={
          isMailed || isPosted
            ? `It goes ${way} to ${describeRecipient(to, evidence)}.`
            : "It is recorded on the ticket and returned by the API. No e-mail is sent."
        }
        {...draft.bind("text", start)}
        ref={box}
        rows={8}
        required
      />
      <ArticleLinks
        evidence={evidence}
        box={box}
        isTyped={isTyped}
        onChange={(text) => draft.change({ text })}
      />
      {isOnlyClaimed && (
        <SelectField
          label="For"
          hint="The identity is only claimed. Keep anything about the account for its holder."
          {...draft.bind("to", to)}
        >
          <option value="account_holder">{describeRecipient("account_holder", evidence)}</option>
          <option value="requester">{describeRecipient("requester", evidence)}</option>
        </SelectField>
      )}
      <div aria-live="polite" className="empty:hidden">
        {latestFollowUp(messages)?.id !== wasLast && <LastWord evidence={evidence} />}
      </div>
    </Form>
  );
}
