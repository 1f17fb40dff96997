import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Ticket } from "@/lib/api/types";
import { plural } from "@/lib/format";

import { useCloseTickets } from "./api";

function CloseForm({ tickets, onClosed }: { tickets: Ticket[]; onClosed: () => void }) {
  const close = useCloseTickets();
  const refused = close.data?.refused ?? {};
  const submit = () =>
    close.mutate(tickets, { onSuccess: (result) => Object.keys(result.refused).length === 0 && onClosed() });
  return (
    <Form submitLabel={`Close ${plural(tickets.length, "ticket")}`} request={close} onSubmit={submit}>
      <p>The customers are told nothing. Any proposal that still waits is set aside.</p>
      {tickets
        .filter(({ id }) => id in refused)
        .map(({ id, number }) => (
          <Notice key={id} tone="warn" role="alert">
            #{number} stays as it is. {refused[id]}
          </Notice>
        ))}
    </Form>
  );
}

export function SelectionBar({
  selected,
  onSelectAll,
  onClear,
}: {
  selected: Ticket[];
  onSelectAll: () => void;
  onClear: () => void;
}) {
  return (
    <div className="sticky bottom-4 mx-auto flex w-fit flex-wrap items-center gap-1 rounded-lg border bg-surface p-2 shadow-lg">
      <span className="px-2 font-medium">{selected.length} selected</span>
      <Button variant="quiet" onClick={onSelectAll}>
        All
      </Button>
      <Button variant="quiet" onClick={onClear}>
        None
      </Button>
      <DialogButton label="Close without a reply" title="Close without a reply">
        {() => <CloseForm tickets={selected} onClosed={onClear} />}
      </DialogButton>
    </div>
  );
}
