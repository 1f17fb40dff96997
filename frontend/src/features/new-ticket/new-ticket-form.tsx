import { useNavigate } from "react-router";

import { CustomerMatches } from "@/components/customer-list";
import { Checkbox, TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { useDraft } from "@/hooks/use-draft";

import { useCreateTicket } from "./api";

export function NewTicketForm({ onDone }: { onDone: () => void }) {
  const navigate = useNavigate();
  const draft = useDraft("new-ticket");
  const create = useCreateTicket(draft.discard);
  const { email = "" } = draft.fields;
  const isSearching = email.trim().length > 1 && !/@.+\../.test(email);

  function submit(field: (name: string) => string) {
    const requester = email ? { email, verified: field("verified") !== "" } : null;
    create.mutate(
      { text: field("text"), subject: field("subject") || null, requester },
      {
        onSuccess: ({ id }) => {
          onDone();
          void navigate(`/tickets/${id}`);
        },
      },
    );
  }

  return (
    <Form submitLabel="Create ticket" request={create} onSubmit={submit}>
      <TextArea
        label="Message"
        {...draft.bind("text")}
        rows={6}
        required
        placeholder="What the customer wrote"
      />
      <TextField label="Subject (optional)" {...draft.bind("subject")} />
      <TextField
        label="Requester (optional)"
        hint="Their e-mail address. Type a name to find a customer's."
        {...draft.bind("email")}
        pattern=".+@.+"
        title="An e-mail address"
      />
      {isSearching && (
        <div className="max-h-44 overflow-y-auto">
          <CustomerMatches words={email} onPick={(customer) => draft.change({ email: customer.email })} />
        </div>
      )}
      <Checkbox
        label="Verified"
        hint="You vouch that the message came from this address."
        name="verified"
        disabled={!email}
      />
    </Form>
  );
}
