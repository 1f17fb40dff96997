import { useMutation } from "@tanstack/react-query";

import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { api, unwrap } from "@/lib/api/client";
import type { Schemas } from "@/lib/api/types";

import { CurrentPasswordField } from "./fields";

export function ChangePasswordForm() {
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
      <CurrentPasswordField />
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
