import { useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";

import { Button } from "@/components/ui/button";
import { SelectField, TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { modesQuery } from "@/lib/api/modes";
import type { Evidence, Recipient } from "@/lib/api/types";

import { useMail, useReply } from "../api";
import { useTicketDraft } from "../drafts";
import { handoverOf, unusedDraft } from "../handover/handover";
import { describeRecipient } from "../recipient";
import { LastWord } from "../thread/last-word";
import { latestFollowUp } from "../thread/thread";

function ReplyForm({ evidence, onDone }: { evidence: Evidence; onDone: () => void }) {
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
  // Kept as it was when the form opened, so that a live update does not empty the field.
  const [start] = useState(unusedDraft(evidence));
  const text = draft.bind("text", start);
  const box = useRef<HTMLTextAreaElement>(null);
  const linked = handoverOf(evidence)?.articles?.filter(({ url }) => url) ?? [];

  function insert(words: string) {
    // With no cursor placed, it goes above the last paragraph, which is the closing or the signature.
    const lastBreak = text.value.lastIndexOf("\n\n");
    const cursor = box.current?.selectionEnd ?? 0;
    const at =
      cursor > 0 && cursor < text.value.length ? cursor : lastBreak > 0 ? lastBreak : text.value.length;
    const parts = [text.value.slice(0, at).trimEnd(), words, text.value.slice(at).trimStart()];
    draft.change({ text: parts.filter(Boolean).join("\n\n") });
  }

  return (
    <Form
      submitLabel={isMailed ? "Send reply" : "Record reply"}
      request={reply}
      whyNot={whyNot && `${whyNot} What you type is kept.`}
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
        {...text}
        ref={box}
        rows={start ? 12 : 6}
        required
      />
      {linked.length > 0 && (
        <div role="group" aria-label="Insert a link" className="flex flex-wrap items-center gap-2">
          <span className="text-xs text-muted">Insert a link</span>
          {linked.map(({ source, title, url }) => (
            <Button key={source} className="max-w-full" onClick={() => insert(`${title}: ${url}`)}>
              <span className="truncate">{title}</span>
            </Button>
          ))}
        </div>
      )}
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

export const replyDialog = {
  title: "Reply to the customer",
  render: (evidence: Evidence, close: () => void) => <ReplyForm evidence={evidence} onDone={close} />,
};
