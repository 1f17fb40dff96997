import { TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";

import { useAddNote } from "../api";
import { useTicketDraft } from "../drafts";

export function NoteForm({ ticketId, onDone }: { ticketId: string; onDone: () => void }) {
  const draft = useTicketDraft(ticketId, "note");
  const addNote = useAddNote(ticketId, draft.discard);
  return (
    <Form
      submitLabel="Save note"
      request={addNote}
      onSubmit={(field) => addNote.mutate({ text: field("text") }, { onSuccess: onDone })}
    >
      <TextArea label="Note" hint="Only staff see notes. No model does." {...draft.bind("text")} required />
    </Form>
  );
}
