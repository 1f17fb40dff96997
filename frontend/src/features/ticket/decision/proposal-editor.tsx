import { type KeyboardEvent, type Ref, useRef } from "react";

import { MeaningField } from "@/components/meaning-field";
import { Button } from "@/components/ui/button";
import { TextArea, TextField } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import type { Evidence } from "@/lib/api/types";
import { cx } from "@/lib/cx";

import { useTicketDraft } from "../drafts";
import { ArticleLinks } from "../replying/article-links";
import { useReplying } from "../replying/replying";
import type { Editing } from "./use-edits";

interface Props {
  evidence: Evidence;
  edits: Editing;
}

const leaveOnEscape = (event: KeyboardEvent<HTMLElement>) =>
  event.key === "Escape" && event.currentTarget.blur();

function LeftOverChoices({ evidence: { ticket, preview }, edits }: Props) {
  const replying = useReplying();
  const reply = useTicketDraft(ticket.id, "reply");

  function moveToAReply() {
    reply.change({ text: [reply.fields.text, edits.typed.reply].filter(Boolean).join("\n\n") });
    edits.discard();
    replying.open();
  }

  return (
    <div className="flex flex-wrap gap-2">
      {edits.typed.reply && (
        <Button onClick={preview ? edits.keepOnlyTheReply : moveToAReply}>
          {preview ? "Use this reply" : "Use as a reply"}
        </Button>
      )}
      <Button onClick={edits.discard}>Discard edits</Button>
    </div>
  );
}

export function ProposalEditor({ evidence, edits, ref }: Props & { ref: Ref<HTMLDivElement> }) {
  const { typed, basis, isLeftOver } = edits;
  const box = useRef<HTMLTextAreaElement>(null);
  if (!basis) return null;
  // The draft for the current amount. The server withdraws one that names another.
  const draft = isLeftOver ? basis.proposedReply : edits.preview?.draft;
  return (
    <div ref={ref} className={cx("space-y-3", isLeftOver && evidence.preview && "rounded-md border p-3")}>
      {isLeftOver && (
        <Notice tone="warn" role="status">
          You made these edits to “{basis.label}”, which no longer waits.
          {evidence.preview && " Approving does not use them."}
        </Notice>
      )}
      {edits.isCarriedOver && (
        <Notice role="status">Your edits to the earlier proposal are kept. Check that they still fit.</Notice>
      )}
      {basis.proposedAmount !== undefined && (
        <TextField
          label={`Amount in ${basis.currency}`}
          name="amount"
          inputMode="decimal"
          value={typed.amount ?? basis.proposedAmount}
          onChange={({ target }) => edits.type({ amount: target.value })}
          onKeyDown={leaveOnEscape}
        />
      )}
      <TextArea
        label="Reply"
        name="reply"
        ref={box}
        value={typed.reply ?? draft}
        onChange={({ target }) => edits.type({ reply: target.value })}
        onKeyDown={leaveOnEscape}
      />
      {isLeftOver ? (
        <LeftOverChoices evidence={evidence} edits={edits} />
      ) : (
        <ArticleLinks
          evidence={evidence}
          box={box}
          isTyped={typed.reply !== undefined}
          onChange={(reply) => edits.type({ reply })}
        />
      )}
      {!isLeftOver && (
        <MeaningField
          value={typed.meant ?? ""}
          onChange={({ target }) => edits.type({ meant: target.value })}
          onKeyDown={leaveOnEscape}
        />
      )}
    </div>
  );
}
