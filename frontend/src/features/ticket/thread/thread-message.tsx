import { DeliveryState } from "@/components/delivery-state";
import { RevealedText } from "@/components/revealed-text";
import { Badge } from "@/components/ui/badge";
import { Time } from "@/components/ui/time";
import type { Evidence, Letter, Message, Schemas } from "@/lib/api/types";
import { cx } from "@/lib/cx";
import { RECIPIENT_NAMES } from "@/lib/labels";

import { helpdeskOf, nameWithAddress } from "../recipient";
import { Addressees, Enclosures } from "./letter";
import { MessageText } from "./message-text";
import { SendDraftButton } from "./send-draft-button";
import { latestFollowUp, waitingDraft } from "./thread";

const BOX = "rounded-md border px-3 py-2";
const LOOKS: Record<Message["kind"], string> = {
  inbound: BOX,
  attached: `${BOX} border-dashed text-muted`,
  reply: `${BOX} bg-page sm:ml-6`,
  draft: `${BOX} border-dashed border-edge sm:ml-6`,
  note: `${BOX} border-warn/20 bg-warn-soft sm:ml-6`,
};

function Sender({ message, letter }: { message: Message; letter?: Letter }) {
  const address = letter?.sender || message.requester_email;
  return (
    <>
      <span className="min-w-0 wrap-anywhere">
        From{" "}
        {letter?.sender_name && (
          <bdi className="mr-1">
            <RevealedText text={letter.sender_name} />
          </bdi>
        )}{" "}
        <bdi className="font-medium text-ink">
          <RevealedText text={address || "an unnamed sender"} />
        </bdi>
      </span>
      {message.kind === "attached" && <Badge>Only noted</Badge>}
      {message.kind === "inbound" &&
        (message.verified ? <Badge>Sender verified</Badge> : <Badge tone="warn">Sender not verified</Badge>)}
    </>
  );
}

function captionOf(message: Message, isDelivered: boolean, helpdesk: string | undefined) {
  const { kind, recipient, sent_elsewhere } = message;
  if (kind === "note") return "Note for staff";
  if (kind === "draft") return "Draft, not sent";
  if (sent_elsewhere)
    return `A colleague's reply, ${helpdesk ? `in ${helpdesk}` : "from their own mail program"}`;
  const to = recipient ?? "requester";
  return isDelivered
    ? `Reply to ${RECIPIENT_NAMES[to]}`
    : `Reply recorded for ${nameWithAddress(to, message.address)}`;
}

interface Props {
  message: Message;
  evidence: Evidence;
  mail: Schemas["TicketMail"] | undefined;
}

export function ThreadMessage({ message, evidence, mail }: Props) {
  const { id, kind, author, set_aside, redacted } = message;
  const letter = mail?.letters.find(({ message_id }) => message_id === id);
  const delivery = mail?.deliveries.find(({ message_id }) => message_id === id);
  const cameIn = kind === "inbound" || kind === "attached";
  const latest = latestFollowUp(evidence.messages);
  const isEarlier = latest && evidence.messages.indexOf(message) < evidence.messages.indexOf(latest);

  return (
    <li
      className={cx(
        "space-y-1.5",
        evidence.messages.length > 1 && LOOKS[kind],
        message === latest && "border-accent ring-1 ring-accent",
      )}
    >
      {message === latest && <p className="text-xs font-medium text-accent">Latest from the customer</p>}
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
        {cameIn ? (
          <Sender message={message} letter={letter} />
        ) : (
          <span className="min-w-0 font-medium">
            {captionOf(message, delivery !== undefined, helpdeskOf(evidence))}
            {author && ` · ${author}`}
          </span>
        )}
        <span className="sm:ml-auto">
          <Time at={message.created_at} />
        </span>
      </div>
      {letter && <Addressees letter={letter} ticketSubject={evidence.ticket.subject} />}
      <MessageText
        label={cameIn ? "What came in" : "What we wrote"}
        text={message.body}
        isShort={isEarlier || kind === "attached"}
      />
      {letter && <Enclosures letter={letter} />}
      {redacted.length > 0 && (
        <p className="text-xs text-muted">
          Removed before it was stored: {redacted.join(", ").replaceAll("_", " ")}.
        </p>
      )}
      {set_aside && <p className="text-xs text-warn">The agent did not read this. {set_aside}</p>}
      {delivery && (
        <div className="border-t pt-2">
          <DeliveryState delivery={delivery} />
        </div>
      )}
      {message === waitingDraft(evidence) && <SendDraftButton evidence={evidence} />}
    </li>
  );
}
