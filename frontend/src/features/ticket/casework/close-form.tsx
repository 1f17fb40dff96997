import { useState } from "react";

import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Evidence } from "@/lib/api/types";

import { useClose } from "../api";
import { whyNotStill } from "../decision/why-not-still";

export function CloseForm({ evidence }: { evidence: Evidence }) {
  const ticketId = evidence.ticket.id;
  const [opened] = useState(evidence.preview);
  const close = useClose(ticketId);
  const refusal = close.data?.refused[ticketId];
  return (
    <Form
      submitLabel="Close ticket"
      request={close}
      whyNot={whyNotStill(opened, evidence)}
      onSubmit={() => close.mutate(opened?.proposal_id ?? null)}
    >
      <p>The customer is told nothing more. Any proposal that still waits is set aside.</p>
      {refusal && (
        <Notice tone="bad" role="alert">
          {refusal}
        </Notice>
      )}
    </Form>
  );
}
