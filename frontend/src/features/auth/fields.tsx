import { TextField } from "@/components/ui/fields";

export function CodeField({ autoFocus }: { autoFocus?: boolean }) {
  return (
    <TextField
      label="Code"
      hint="The six digits that your authenticator app shows."
      name="code"
      inputMode="numeric"
      autoComplete="one-time-code"
      maxLength={12}
      autoFocus={autoFocus}
      required
    />
  );
}

export function CurrentPasswordField() {
  return (
    <TextField
      label="Current password"
      name="current"
      type="password"
      autoComplete="current-password"
      autoFocus
      required
    />
  );
}
