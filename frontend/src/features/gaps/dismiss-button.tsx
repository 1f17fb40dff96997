import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";

import { useDismissGap } from "./api";

function DismissForm({ gapId }: { gapId: number }) {
  const dismiss = useDismissGap(gapId);
  return (
    <Form submitLabel="Dismiss gap" request={dismiss} onSubmit={() => dismiss.mutate()}>
      <p>It leaves the list, and comes back if it is asked again. Its tickets stay as they are.</p>
    </Form>
  );
}

export const DismissButton = ({ gapId }: { gapId: number }) => (
  <DialogButton label="Dismiss" title="Dismiss this gap">
    {() => <DismissForm gapId={gapId} />}
  </DialogButton>
);
