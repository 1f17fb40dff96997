import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Loaded, Loading } from "@/components/ui/loaded";
import { signInMethodsQuery } from "@/lib/api/people";
import type { Schemas } from "@/lib/api/types";

import { useGoToProvider, useOpenLink, useRedeemLink } from "./api";
import { Enter } from "./enter";
import { CodeField } from "./fields";
import { NotSignedIn } from "./not-signed-in";

interface Props {
  token: string;
  needsCode: boolean;
}

function NewPasswordForm({ token, needsCode }: Props) {
  const redeem = useRedeemLink();
  if (redeem.isSuccess) return <Enter />;
  return (
    <Form
      submitLabel="Set password and sign in"
      request={redeem}
      onSubmit={(field) => redeem.mutate({ token, password: field("password"), code: field("code") })}
    >
      <TextField
        label="New password"
        hint="At least 12 characters."
        name="password"
        type="password"
        autoComplete="new-password"
        autoFocus
        required
      />
      {needsCode && <CodeField />}
    </Form>
  );
}

function ProviderForm({ token, needsCode, name }: Props & { name: string }) {
  const go = useGoToProvider();
  return (
    <Form
      submitLabel={`Sign in with ${name}`}
      request={go}
      onSubmit={(field) => go.mutate({ link: token, code: field("code") })}
    >
      <p>The account that you sign in with becomes your way into Countersign.</p>
      {needsCode && <CodeField autoFocus />}
    </Form>
  );
}

function Choice({ provider, passwords, ...link }: Props & Schemas["SignInMethods"]) {
  const [wantsPassword, setWantsPassword] = useState(false);
  if (!provider) return <NewPasswordForm {...link} />;
  return (
    <>
      {wantsPassword ? <NewPasswordForm {...link} /> : <ProviderForm {...link} name={provider.name} />}
      {passwords && (
        <Button variant="quiet" className="w-full" onClick={() => setWantsPassword(!wantsPassword)}>
          {wantsPassword ? `Use ${provider.name} instead` : "Choose a password instead"}
        </Button>
      )}
    </>
  );
}

export function LinkSignIn({ token }: { token: string }) {
  const link = useOpenLink(token);
  const methods = useQuery(signInMethodsQuery);

  if (link.isPending) return <Loading />;
  if (link.isError) return <NotSignedIn title="The link did not sign you in" error={link.error} />;
  if (!link.data.needs_password) return <Enter />;
  return (
    <>
      <h1 className="text-lg font-semibold">Welcome, {link.data.name}</h1>
      <Loaded query={methods}>
        {(open) => <Choice {...open} token={token} needsCode={link.data.needs_code} />}
      </Loaded>
    </>
  );
}
