import { useQuery } from "@tanstack/react-query";

import { ErrorNotice } from "@/components/ui/error-notice";
import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Loading } from "@/components/ui/loaded";
import { sessionQuery } from "@/lib/api/session";

import { useOpenLink, useRedeemLink } from "./api";
import { Enter } from "./enter";
import { PasswordForm } from "./password-form";
import { SignOutButton } from "./sign-out-button";

export function LinkSignIn({ token }: { token: string }) {
  const link = useOpenLink(token);
  const redeem = useRedeemLink();
  const session = useQuery({ ...sessionQuery, enabled: link.isError });

  if (link.isPending || session.isLoading) return <Loading />;
  if (link.isError) {
    return session.data ? (
      <>
        <h1 className="text-lg font-semibold">The link did not sign you in</h1>
        <ErrorNotice error={link.error} />
        <p>This browser is still signed in as {session.data.name}.</p>
        <div className="flex items-center justify-between">
          <a className="link" href="/">
            Continue as {session.data.name}
          </a>
          <SignOutButton />
        </div>
      </>
    ) : (
      <>
        <ErrorNotice error={link.error} />
        <PasswordForm />
      </>
    );
  }
  if (!link.data.needs_password || redeem.isSuccess) return <Enter />;
  return (
    <>
      <h1 className="text-lg font-semibold">Welcome, {link.data.name}</h1>
      <Form
        submitLabel="Set password and sign in"
        request={redeem}
        onSubmit={(field) => redeem.mutate({ token, password: field("password") })}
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
      </Form>
    </>
  );
}
