import { useState } from "react";

import { useDebounced } from "@/hooks/use-debounced";
import type { Preview } from "@/lib/api/types";

import { usePreview } from "../api";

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

/** The person's edits, and what the server says that approving with them would sign. */
export function useEdits(ticketId: string, proposed: Preview) {
  const [typed, setTyped] = useState<Edits | null>(null);
  const settled = useDebounced(typed);
  const changes = changesIn(settled, proposed);
  const isEdited = typed !== null && (changes.amount !== undefined || changes.reply !== undefined);
  const query = usePreview(ticketId, { proposal_id: proposed.proposal_id, ...changes }, isEdited);

  return {
    /** Null unless the editor is open. */
    typed,
    setTyped,
    changes,
    preview: (isEdited && query.data) || proposed,
    error: isEdited ? query.error : null,
    /** False while `preview` is behind what was typed. */
    isCurrent: typed === settled && (!isEdited || (query.isSuccess && !query.isPlaceholderData)),
  };
}
