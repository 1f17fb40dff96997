import { useDraft } from "@/hooks/use-draft";
import { draftsOf } from "@/lib/drafts";

/** The dialogs whose text is kept, with what to call it. */
export const DRAFT_NAMES = {
  reply: "Reply",
  note: "Note",
  deny: "Denial",
  propose: "Proposal",
  revise: "Changed terms",
  vouch: "Contact's name",
  settle: "Result of an action",
};

export const useTicketDraft = (ticketId: string, form: keyof typeof DRAFT_NAMES | "edits", part = "") =>
  useDraft(`${draftsOf(ticketId)}${form}/${part}`);
