import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";

import { DialogButton } from "@/components/ui/dialog-button";
import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { api, unwrap } from "@/lib/api/client";
import { useSession } from "@/lib/api/session";
import type { Schemas } from "@/lib/api/types";

function ChangePasswordForm() {
  const change = useMutation({
    mutationFn: (body: Schemas["PasswordChange"]) => unwrap(api.POST("/api/v1/session/password", { body })),
  });
  if (change.isSuccess) {
    return (
      <Notice tone="good" role="status">
        Your password is changed, and you are signed out everywhere else.
      </Notice>
    );
  }
  return (
    <Form
      submitLabel="Save password"
      request={change}
      onSubmit={(field) => change.mutate({ current_password: field("current"), new_password: field("new") })}
    >
      <TextField
        label="Current password"
        name="current"
        type="password"
        autoComplete="current-password"
        required
      />
      <TextField
        label="New password"
        hint="At least 12 characters. Your other sessions will end."
        name="new"
        type="password"
        autoComplete="new-password"
        required
      />
    </Form>
  );
}

export function ChangePasswordButton() {
  // The owner signs in only by link.
  if (useSession().id === "owner") return null;
  return (
    <DialogButton variant="quiet" label={<KeyRound />} aria-label="Change password" title="Change password">
      {() => <ChangePasswordForm />}
    </DialogButton>
  );
}
