import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";

import { useBeginCode, useConfirmCode, useRemoveCode } from "./api";
import { CodeField, CurrentPasswordField } from "./fields";

function ConfirmCodeForm({ authenticator }: { authenticator: Schemas["NewAuthenticator"] }) {
  const confirm = useConfirmCode();
  if (confirm.isSuccess) {
    return (
      <Notice tone="good" role="status">
        Your code is added, and you are signed out everywhere else.
      </Notice>
    );
  }
  return (
    <Form
      submitLabel="Add code"
      request={confirm}
      onSubmit={(field) => confirm.mutate({ code: field("code") })}
    >
      <p>
        Scan this with an authenticator app, type the key into one, or{" "}
        <a className="link" href={authenticator.uri}>
          open the app on this device
        </a>
        .
      </p>
      <img src={authenticator.qr_code} alt="QR code of the key" className="mx-auto rounded-md" />
      <p className="text-center">
        <span className="block text-xs text-muted">Key</span>
        <code className="text-xs select-all">{authenticator.key.replace(/.{4}(?!$)/g, "$& ")}</code>
      </p>
      <CodeField autoFocus />
    </Form>
  );
}

export function AddCodeForm() {
  const begin = useBeginCode();
  if (begin.data) return <ConfirmCodeForm authenticator={begin.data} />;
  return (
    <Form
      submitLabel="Continue"
      request={begin}
      onSubmit={(field) => begin.mutate({ password: field("current") })}
    >
      <CurrentPasswordField />
    </Form>
  );
}

export function RemoveCodeForm() {
  const remove = useRemoveCode();
  if (remove.isSuccess) {
    return (
      <Notice tone="good" role="status">
        Your code is removed, and you are signed out everywhere else.
      </Notice>
    );
  }
  return (
    <Form
      submitLabel="Remove code"
      request={remove}
      onSubmit={(field) => remove.mutate({ password: field("current"), code: field("code") })}
    >
      <CurrentPasswordField />
      <CodeField />
    </Form>
  );
}
