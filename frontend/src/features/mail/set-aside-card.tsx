import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { Time } from "@/components/ui/time";
import { useIsAtLeast } from "@/lib/api/session";
import { formatSize } from "@/lib/format";

import { useDismissSetAside, useSetAside } from "./api";
import { ListCard } from "./list-card";

function DismissForm({ id }: { id: string }) {
  const dismiss = useDismissSetAside(id);
  return (
    <Form submitLabel="Dismiss message" request={dismiss} onSubmit={() => dismiss.mutate()}>
      <p>
        The copy here is deleted, and its sender is told nothing. Download it first if it needs an answer.
      </p>
    </Form>
  );
}

export function SetAsideCard() {
  const mayAct = useIsAtLeast("agent");
  return (
    <ListCard title="Messages set aside" empty="No message is set aside" query={useSetAside()}>
      {({ id, why, came_by, size, whole, arrived_at }) => (
        <>
          <p className="font-medium">{why}</p>
          <p className="text-xs text-muted">
            It has no ticket. {came_by === "imap" ? "From the mailbox" : "Posted"} · {formatSize(size)} ·{" "}
            <Time at={arrived_at} />
          </p>
          {mayAct && (
            <div className="flex items-center gap-3">
              <a className="link py-1.5" href={`/api/v1/mail/set-aside/${id}`} download>
                {whole ? "Download" : "Download its start"}
              </a>
              <DialogButton label="Dismiss" title="Dismiss this message?">
                {() => <DismissForm id={id} />}
              </DialogButton>
            </div>
          )}
        </>
      )}
    </ListCard>
  );
}
