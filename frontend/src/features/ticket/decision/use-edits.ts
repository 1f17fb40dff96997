import { useState } from "react";

import { meaningIn } from "@/components/meaning-field";
import { useDebounced } from "@/hooks/use-debounced";
import { soleAmount } from "@/lib/actions";
import type { Evidence, Preview } from "@/lib/api/types";

import { usePreview } from "../api";
import { useTicketDraft } from "../drafts";

export interface Edits {
  amount?: string;
  reply?: string;
}

/** Only what differs from the proposal, so that an untouched one is recorded as approved unchanged. */
export function changesIn(typed: Edits | null, proposed: Pick<Preview, "amount" | "draft">): Edits {
  const amount = typed?.amount?.trim();
  return {
    amount: amount === proposed.amount ? undefined : amount,
    reply: typed?.reply === proposed.draft ? undefined : typed?.reply,
  };
}

/** What edits are made on. They pass to another proposal only if it has the same `subject`. */
function basisOf({ ticket, preview }: Evidence) {
  if (!preview) return null;
  const { proposal_id, label, target } = preview;
  const { amount, currency } = soleAmount(preview.actions) ?? {};
  return {
    subject: JSON.stringify([ticket.proposal?.customer_id, target, currency]),
    proposalId: proposal_id,
    label,
    currency: currency ?? undefined,
    proposedAmount: amount ?? undefined,
    proposedReply: preview.draft,
  };
}

/** The person's edits, and what the server says that approving with them would sign. */
export function useEdits(evidence: Evidence) {
  const { ticket, preview: proposed } = evidence;
  const draft = useTicketDraft(ticket.id, "edits");
  const [isOpen, setOpen] = useState(false);
  const { amount, reply, meant, subject } = draft.fields;
  const current = basisOf(evidence);
  const hasTyped = amount !== undefined || reply !== undefined || Boolean(meant);
  const isLeftOver = hasTyped && subject !== current?.subject;
  const basis = isLeftOver ? draft.fields : current;
  if (isOpen && !basis) setOpen(false);

  const changes =
    current && !isLeftOver
      ? changesIn({ amount, reply }, { amount: current.proposedAmount ?? null, draft: current.proposedReply })
      : {};
  const isEdited = changes.amount !== undefined || changes.reply !== undefined;
  // As text, which stays equal from one render to the next.
  const wanted = JSON.stringify({ proposal_id: proposed?.proposal_id, ...changes });
  const settled = useDebounced(wanted);
  const query = usePreview(ticket.id, JSON.parse(settled), isEdited && wanted === settled);
  const edited = isEdited && query.data?.proposal_id === proposed?.proposal_id ? query.data : null;

  return {
    typed: { amount, reply, meant },
    /** Null unless the editor is open. */
    basis: hasTyped || isOpen ? basis : null,
    /** They were made on something that no longer waits, and approving does not use them. */
    isLeftOver,
    isCarriedOver: hasTyped && !isLeftOver && draft.fields.proposalId !== proposed?.proposal_id,
    open: () => setOpen(true),
    type: (typed: Edits & { meant?: string }) => draft.change({ ...basis, ...typed }),
    keepOnlyTheReply: () => draft.change({ ...current, amount: undefined }),
    discard() {
      draft.discard();
      setOpen(false);
    },
    changes,
    /** What the person says that the ticket meant. It is no part of what they sign. */
    meant: isLeftOver ? undefined : meaningIn(meant),
    preview: edited ?? proposed,
    error: isEdited && wanted === settled ? query.error : null,
    /** False while `preview` is behind what was typed. */
    isCurrent: !isEdited || (wanted === settled && query.isSuccess && !query.isPlaceholderData),
  };
}

export type Editing = ReturnType<typeof useEdits>;
