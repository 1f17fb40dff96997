import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";

import { useVerify } from "./api";

function Verdict({ verification }: { verification: Schemas["Verification"] }) {
  const { fault, entries, head, saved_head_position } = verification;
  if (fault) {
    return (
      <Notice tone="bad" role="alert">
        <p className="font-medium">The log failed the check.</p>
        <p>{fault.message}</p>
      </Notice>
    );
  }
  return (
    <Notice tone="good" role="status">
      <p className="font-medium">The chain is intact up to entry {entries.toLocaleString()}.</p>
      {saved_head_position !== null && (
        <p>The saved hash is that of entry {saved_head_position.toLocaleString()}.</p>
      )}
      {head && (
        <p>
          Keep this head hash somewhere else, to check against next time:
          <code className="mt-1 block text-xs break-all select-all">{head}</code>
        </p>
      )}
    </Notice>
  );
}

export function VerifyForm() {
  const verify = useVerify();
  return (
    <Form
      submitLabel="Verify"
      request={verify}
      onSubmit={(field) => verify.mutate(field("head").trim() || undefined)}
    >
      <p>Recomputes every entry&apos;s hash, and names the first that was altered, removed or reordered.</p>
      <TextField
        label="A head hash saved earlier (optional)"
        hint="Only with one can the check tell that the log was cut short or rewritten whole."
        name="head"
        pattern="\s*[0-9a-fA-F]{64}\s*"
        title="64 hexadecimal digits"
        spellCheck={false}
      />
      {verify.data && <Verdict verification={verify.data} />}
    </Form>
  );
}
