import { useState } from "react";

import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";

import { useSignIn } from "./api";
import { Enter } from "./enter";
import { CodeField } from "./fields";

export function PasswordForm({ returnTo, autoFocus }: { returnTo?: string; autoFocus: boolean }) {
  const signIn = useSignIn();
  const [needsCode, setNeedsCode] = useState(false);
  if (signIn.isSuccess) return <Enter at={returnTo} />;
  return (
    <Form
      submitLabel="Sign in"
      request={{ ...signIn, error: signIn.error?.code === "code_needed" ? null : signIn.error }}
      onSubmit={(field) =>
        signIn.mutate(
          { email: field("email"), password: field("password"), code: field("code") },
          { onError: ({ code }) => code === "code_needed" && setNeedsCode(true) },
        )
      }
    >
      <TextField
        label="E-mail address"
        name="email"
        inputMode="email"
        autoComplete="username"
        autoFocus={autoFocus}
        onChange={() => setNeedsCode(false)}
        required
      />
      <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
      {needsCode && <CodeField autoFocus />}
    </Form>
  );
}
