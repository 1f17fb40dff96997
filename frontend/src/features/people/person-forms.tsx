import { useState } from "react";

import { Checkbox, SelectField, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useDraft } from "@/hooks/use-draft";
import type { Person, Schemas } from "@/lib/api/types";

import { useChangePerson, useInvite, useNewLink, useResetCode } from "./api";
import { Secret } from "./secret";

type Role = Person["role"];

const ROLES: Record<Role, string> = {
  viewer: "Viewer: only reads",
  agent: "Agent: decides up to the agent limit",
  lead: "Lead: decides any amount, and overrides",
  admin: "Admin: a lead who manages people and keys",
};

function RoleField({ role }: { role: Role }) {
  return (
    <SelectField label="Role" name="role" defaultValue={role}>
      {Object.entries(ROLES).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}

function InvitationLink({ person, link }: Schemas["Invitation"]) {
  if (link === null) {
    return (
      <Notice tone="warn" role="alert">
        {person.name} was invited at the first try, but the answer with the link was lost. Close this, and
        choose New link beside their name.
      </Notice>
    );
  }
  return (
    <Secret
      label="Sign-in link"
      hint={`Pass it to ${person.name} yourself. It works once, for seven days.`}
      value={link}
    />
  );
}

export function InviteForm() {
  const draft = useDraft("invitation");
  const invite = useInvite(draft.discard);
  if (invite.data) return <InvitationLink {...invite.data} />;
  return (
    <Form
      submitLabel="Create link"
      request={invite}
      onSubmit={(field) =>
        invite.mutate({ name: field("name"), email: field("email"), role: field("role") as Role })
      }
    >
      <TextField label="Name" {...draft.bind("name")} required />
      <TextField label="E-mail address" {...draft.bind("email")} type="email" required />
      <RoleField role="agent" />
    </Form>
  );
}

export function NewLinkForm({ person }: { person: Person }) {
  const newLink = useNewLink(person.id);
  if (newLink.data) return <InvitationLink {...newLink.data} />;
  return (
    <Form submitLabel="Create link" request={newLink} onSubmit={() => newLink.mutate()}>
      <p>
        With a new link, {person.name} chooses afresh how to sign in, and their earlier way stops working.
        {person.has_code && " They still need their code."}
      </p>
    </Form>
  );
}

export function ResetCodeForm({ person }: { person: Person }) {
  const reset = useResetCode(person.id);
  return (
    <Form submitLabel="Reset code" request={reset} onSubmit={() => reset.mutate()}>
      <p>
        {person.name} is signed out everywhere, and their password alone then signs them in. Make sure that it
        is really they who ask.
      </p>
    </Form>
  );
}

/** Sends only what was changed here, so that it never puts back what another admin changed meanwhile. */
export function EditPersonForm({ person, onDone }: { person: Person; onDone: () => void }) {
  const [shown] = useState(person);
  const change = useChangePerson(person.id);
  const ifChanged = <T,>(value: T, before: T) => (value === before ? undefined : value);
  return (
    <Form
      submitLabel="Save"
      request={change}
      onSubmit={(field) =>
        change.mutate(
          {
            name: ifChanged(field("name"), shown.name),
            role: ifChanged(field("role") as Role, shown.role),
            disabled: ifChanged(field("disabled") !== "", shown.disabled),
          },
          { onSuccess: onDone },
        )
      }
    >
      {(person.name !== shown.name || person.role !== shown.role || person.disabled !== shown.disabled) &&
        change.isIdle && (
          <Notice role="status">
            Someone else has just changed this: {person.name} is now {person.role}
            {person.disabled && ", and disabled"}. Only what you change here is saved.
          </Notice>
        )}
      <TextField label="Name" name="name" defaultValue={shown.name} required />
      <RoleField role={shown.role} />
      <Checkbox
        label="Disabled"
        hint="Ends their sessions at once."
        name="disabled"
        defaultChecked={shown.disabled}
      />
    </Form>
  );
}
