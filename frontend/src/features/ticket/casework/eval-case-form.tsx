import { SelectField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useKinds } from "@/lib/api/kinds";
import type { Evidence, Schemas } from "@/lib/api/types";

import { useSaveEvalCase } from "../api";

export function EvalCaseForm({ evidence: { ticket, history } }: { evidence: Evidence }) {
  const save = useSaveEvalCase(ticket.id);
  const kinds = useKinds().filter(({ staff_may_propose }) => staff_may_propose);
  const isSettled = history.some(({ proposal }) => ["approved", "answered"].includes(proposal.state));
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
      <SelectField
        label="The right action"
        hint="The agent can then be scored on this ticket."
        name="action"
        required={!isSettled}
      >
        <option value="">{isSettled ? "The one that was approved" : "Choose…"}</option>
        {kinds.map(({ kind, title }) => (
          <option key={kind} value={kind}>
            {title}
          </option>
        ))}
      </SelectField>
    </Form>
  );
}
