import { useDraft } from "@/hooks/use-draft";

/** The dialogs whose text is kept, with what to call it. */
export const DRAFT_NAMES = {
  reply: "Reply",
  note: "Note",
  deny: "Denial",
  propose: "Proposal",
  vouch: "Contact's name",
  settle: "Result of an action",
};

export const draftsOf = (ticketId: string) => `tickets/${ticketId}/`;

export const useTicketDraft = (ticketId: string, form: keyof typeof DRAFT_NAMES | "edits", part = "") =>
  useDraft(`${draftsOf(ticketId)}${form}/${part}`);
