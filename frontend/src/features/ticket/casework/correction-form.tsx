import { Link } from "react-router";

import { MeaningField, meaningIn } from "@/components/meaning-field";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { useIsAtLeast } from "@/lib/api/session";

import { useCorrect } from "../api";

export function CorrectionForm({ ticketId }: { ticketId: string }) {
  const [correct, isLead] = [useCorrect(ticketId), useIsAtLeast("lead")];
  if (correct.isSuccess) {
    return (
      <Notice tone="good" role="status">
        Saved.{" "}
        {isLead ? (
          <Link className="underline" to={`/policy/lessons/new/${ticketId}`}>
            Make a lesson of it
          </Link>
        ) : (
          "A lead can make a lesson of it."
        )}
      </Notice>
    );
  }
  return (
    <Form
      submitLabel="Save"
      request={correct}
      onSubmit={(field) => {
        const meant = meaningIn(field("meant"));
        if (meant) correct.mutate(meant);
      }}
    >
      <p className="text-muted">This ticket stays as it is, and nothing is sent.</p>
      <MeaningField name="meant" required />
    </Form>
  );
}
