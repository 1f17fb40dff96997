import { MeaningField, meaningIn } from "@/components/meaning-field";
import { TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Evidence, Preview } from "@/lib/api/types";

import { useDecide } from "../api";
import { useTicketDraft } from "../drafts";
import { ReplyFigure } from "./reply-figure";
import { whyNotStill } from "./why-not-still";

interface Props {
  evidence: Evidence;
  opened: Preview;
  onDone: () => void;
}

export function DenyForm({ evidence, opened, onDone }: Props) {
  const { ticket } = evidence;
  const draft = useTicketDraft(ticket.id, "deny");
  const decide = useDecide(ticket.id, draft.discard);
  const reply = draft.fields.reply?.trim() || undefined;
  const words = reply ?? opened.denial_reply;
  const to = ticket.customer && ticket.identity?.proof !== "verified" ? "account_holder" : "requester";
  const staysWithPeople =
    !ticket.shadow && (opened.action === "escalate" || (opened.action === "resolve" && !words));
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
            reply,
            meant: meaningIn(field("choice.meant")),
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
      <TextArea label="Reply (optional)" {...draft.bind("reply")} rows={3} />
      {words ? (
        <ReplyFigure evidence={evidence} to={to} text={words} />
      ) : (
        <Notice>Nothing is sent to the customer.</Notice>
      )}
      <MeaningField {...draft.bind("choice.meant")} />
      {staysWithPeople && <p>The ticket stays with people.</p>}
    </Form>
  );
}
