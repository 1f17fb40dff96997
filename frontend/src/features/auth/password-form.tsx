import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";

import { useSignIn } from "./api";
import { Enter } from "./enter";

export function PasswordForm({ returnTo }: { returnTo?: string }) {
  const signIn = useSignIn();
  if (signIn.isSuccess) return <Enter at={returnTo} />;
  return (
    <>
      <h1 className="text-lg font-semibold">Sign in</h1>
      <Form
        submitLabel="Sign in"
        request={signIn}
        onSubmit={(field) => signIn.mutate({ email: field("email"), password: field("password") })}
      >
        <TextField
          label="E-mail address"
          name="email"
          inputMode="email"
          autoComplete="username"
          autoFocus
          required
        />
        <TextField
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
          required
        />
      </Form>
      <p className="border-t pt-4 text-xs text-muted">
        No password, or forgotten it? An admin can give you a link. Whoever runs the service gets one each
        time it starts.
      </p>
    </>
  );
}
