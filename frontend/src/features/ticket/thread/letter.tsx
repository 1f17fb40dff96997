import { Paperclip } from "lucide-react";

import { RevealedText } from "@/components/revealed-text";
import { Fold } from "@/components/ui/fold";
import { useIsAtLeast } from "@/lib/api/session";
import type { Letter, Schemas } from "@/lib/api/types";
import { formatSize } from "@/lib/format";

import { MessageText } from "./message-text";

export function Addressees({ letter, ticketSubject }: { letter: Letter; ticketSubject: string | null }) {
  const isNewSubject =
    letter.subject.replace(/^(re:\s*)+/i, "") !== ticketSubject && letter.subject !== ticketSubject;
  const headers = {
    From: letter.outgoing && letter.sender,
    To: letter.to.join(", "),
    CC: letter.cc.join(", "),
    Subject: isNewSubject && letter.subject,
  };
  return (
    <p className="flex flex-wrap gap-x-3 text-xs wrap-anywhere text-muted">
      {Object.entries(headers).map(
        ([name, value]) =>
          value && (
            <span key={name} className="min-w-0">
              <span className="font-medium">{name}</span>{" "}
              <bdi>
                <RevealedText text={value} />
              </bdi>{" "}
            </span>
          ),
      )}
    </p>
  );
}

function Attachment({ file: { id, name, size } }: { file: Schemas["AttachmentView"] }) {
  const shownName = (
    <bdi>
      <RevealedText text={name} />
    </bdi>
  );
  return (
    <li className="flex min-h-6 min-w-0 items-center gap-1.5">
      <Paperclip className="text-muted" />
      <span className="min-w-0 wrap-anywhere">
        {useIsAtLeast("agent") ? (
          <a className="link" href={`/api/v1/mail/attachments/${id}`} download>
            {shownName}
          </a>
        ) : (
          shownName
        )}{" "}
        <span className="text-xs whitespace-nowrap text-muted">{formatSize(size)}</span>
      </span>
    </li>
  );
}

/** The parts of a mail that the agent never reads. */
export function Enclosures({ letter: { attachments, quoted } }: { letter: Letter }) {
  return (
    <>
      {attachments.length > 0 && (
        <ul aria-label="Attachments" className="flex flex-wrap gap-x-4 gap-y-1">
          {attachments.map((file) => (
            <Attachment key={file.id} file={file} />
          ))}
        </ul>
      )}
      {quoted && (
        <Fold summary="Quoted history, not read by the agent">
          <div className="border-l-2 pl-3 text-muted">
            <MessageText label="Quoted history" text={quoted} />
          </div>
        </Fold>
      )}
    </>
  );
}
