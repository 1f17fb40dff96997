import { TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";

import { useAddNote } from "../api";

export function NoteForm({ ticketId, onDone }: { ticketId: string; onDone: () => void }) {
  const addNote = useAddNote(ticketId);
  return (
    <Form
      submitLabel="Save note"
      request={addNote}
      onSubmit={(field) => addNote.mutate({ text: field("text") }, { onSuccess: onDone })}
    >
      <TextArea label="Note" hint="Only staff see notes. No model does." name="text" required />
    </Form>
  );
}
