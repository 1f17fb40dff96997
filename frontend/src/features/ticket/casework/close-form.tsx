import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";

import { useClose } from "../api";

export function CloseForm({ ticketId }: { ticketId: string }) {
  const close = useClose(ticketId);
  const refusal = close.data?.refused[ticketId];
  return (
    <Form submitLabel="Close ticket" request={close} onSubmit={() => close.mutate(undefined)}>
      <p>The customer is told nothing more. Any proposal that still waits is set aside.</p>
      {refusal && (
        <Notice tone="bad" role="alert">
          {refusal}
        </Notice>
      )}
    </Form>
  );
}
