import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";

import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { signInMethodsQuery } from "@/lib/api/people";
import { useSession } from "@/lib/api/session";
import type { Person, Schemas } from "@/lib/api/types";

import { useConnectProvider } from "./api";
import { ChangePasswordForm } from "./change-password-form";
import { AddCodeForm, RemoveCodeForm } from "./code-forms";
import { CurrentPasswordField } from "./fields";

function ConnectForm({ name }: { name: string }) {
  const connect = useConnectProvider();
  return (
    <Form
      submitLabel={`Continue to ${name}`}
      request={connect}
      onSubmit={(field) => connect.mutate({ password: field("current") })}
    >
      <CurrentPasswordField />
    </Form>
  );
}

function Way({ name, state, children }: { name: string; state: string; children?: ReactNode }) {
  return (
    <li className="flex items-center justify-between gap-3">
      <p>
        <span className="block font-medium first-letter:uppercase">{name}</span>
        <span className="text-muted">{state}</span>
      </p>
      {children}
    </li>
  );
}

function Ways({ person, passwords, provider }: { person: Person } & Schemas["SignInMethods"]) {
  const [form, setForm] = useState<ReactNode>();
  if (form) return form;
  const offer = (label: string, next: ReactNode) => <Button onClick={() => setForm(next)}>{label}</Button>;
  return (
    <ul className="space-y-4">
      {provider &&
        (provider.issuer === person.issuer ? (
          <Way name={provider.name} state="Your account is connected." />
        ) : (
          <Way name={provider.name} state="No account is connected.">
            {person.has_password && offer("Connect", <ConnectForm name={provider.name} />)}
          </Way>
        ))}
      {passwords && person.has_password ? (
        <>
          <Way name="Password" state="You have one.">
            {offer("Change password", <ChangePasswordForm />)}
          </Way>
          {person.has_code ? (
            <Way name="Code" state="Asked for with your password.">
              {offer("Remove code", <RemoveCodeForm />)}
            </Way>
          ) : (
            <Way name="Code" state="With one, a stolen password is not enough.">
              {offer("Add a code", <AddCodeForm />)}
            </Way>
          )}
        </>
      ) : (
        <Way name="Password" state={passwords ? "You have none." : "An admin has turned passwords off."} />
      )}
    </ul>
  );
}

function OwnSignIn({ person }: { person: Person }) {
  return (
    <Loaded query={useQuery(signInMethodsQuery)}>{(methods) => <Ways person={person} {...methods} />}</Loaded>
  );
}

export function OwnSignInButton() {
  const { person } = useSession();
  // The owner signs in only by link.
  if (!person) return null;
  return (
    <DialogButton variant="quiet" label={<KeyRound />} aria-label="Your sign-in" title="Your sign-in">
      {() => <OwnSignIn person={person} />}
    </DialogButton>
  );
}
