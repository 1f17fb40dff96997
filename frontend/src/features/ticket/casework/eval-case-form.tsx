import { SelectField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";
import { ACTION_NAMES } from "@/lib/labels";

import { useSaveEvalCase } from "../api";

const ACTIONS = Object.entries(ACTION_NAMES).filter(([action]) => action !== "credit_reversal");

export function EvalCaseForm({ ticketId }: { ticketId: string }) {
  const save = useSaveEvalCase(ticketId);
  if (save.isSuccess) {
    return (
      <Notice tone="good" role="status">
        Saved.{" "}
        <a className="underline" href="/api/v1/eval-cases" download="cases.jsonl">
          Download all saved cases
        </a>
      </Notice>
    );
  }
  return (
    <Form
      submitLabel="Save case"
      request={save}
      onSubmit={(field) =>
        save.mutate({ action: (field("action") || null) as Schemas["NewEvalCase"]["action"] })
      }
    >
      <SelectField label="The right action" hint="The agent can then be scored on this ticket." name="action">
        <option value="">The one that was approved</option>
        {ACTIONS.map(([action, name]) => (
          <option key={action} value={action}>
            {name}
          </option>
        ))}
      </SelectField>
    </Form>
  );
}
