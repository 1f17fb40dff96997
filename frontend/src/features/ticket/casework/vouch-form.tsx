import { ROLES } from "@/components/status-badge";
import { SelectField, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import type { Customer, Evidence } from "@/lib/api/types";

import { useVouch } from "../api";
import { useTicketDraft } from "../drafts";

export function VouchForm({
  evidence: { ticket, permissions },
  customer,
  onDone,
}: {
  evidence: Evidence;
  customer: Customer;
  onDone: () => void;
}) {
  const draft = useTicketDraft(ticket.id, "vouch");
  const vouch = useVouch(ticket.id, draft.discard);
  const email = ticket.requester?.email;
  const role = (draft.fields.role ?? "billing") as keyof typeof ROLES;
  return (
    <Form
      submitLabel="Vouch"
      request={vouch}
      whyNot={permissions.vouch?.why_not}
      onSubmit={(field) =>
        vouch.mutate(
          { customer_id: customer.id, save_as_contact: field("name").trim() || null, role },
          { onSuccess: onDone },
        )
      }
    >
      <p>
        You confirm that {email ?? "the requester"} may write for the account of{" "}
        <strong className="font-semibold">{customer.name}</strong>. Replies about the account will then be for
        them.
      </p>
      {email && (
        <TextField
          label="Save as a contact (optional)"
          hint="Give their name to let this address write for the account from now on."
          {...draft.bind("name")}
        />
      )}
      {email && draft.fields.name?.trim() && (
        <SelectField
          label="Their role"
          hint="A member may not ask about money or subscriptions."
          {...draft.bind("role", role)}
        >
          {Object.entries(ROLES).map(([value, [name]]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </SelectField>
      )}
    </Form>
  );
}
