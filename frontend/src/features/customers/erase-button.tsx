import { useState } from "react";

import { DialogButton } from "@/components/ui/dialog-button";
import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { useIsAtLeast } from "@/lib/api/session";
import type { Customer } from "@/lib/api/types";
import { listSome } from "@/lib/list-some";

import { useErase, useErasurePreview } from "./api";

const ALWAYS_STAYS = [
  "Ids, amounts, dates, subscriptions and who signed, for the books and the audit log.",
  "What is in backups, your mailbox, your own systems and files that staff have downloaded.",
];

function Lines({ title, lines }: { title: string; lines: string[] }) {
  return (
    <div className="space-y-1">
      <h3 className="font-semibold">{title}</h3>
      <ul aria-label={title} className="list-disc space-y-1 pl-4 wrap-anywhere marker:text-edge">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

function EraseForm({ id, onDone }: { id: string; onDone: () => void }) {
  const preview = useErasurePreview(id);
  const erase = useErase(id);
  const [typed, setTyped] = useState("");
  return (
    <Loaded query={preview}>
      {({ goes, stays, other_writers }) =>
        goes.length === 0 ? (
          <Notice role="status">There is nothing left to erase.</Notice>
        ) : (
          <Form
            submitLabel={erase.isPending ? "Erasing…" : "Erase for good"}
            request={erase}
            isRefused={typed.trim() !== id}
            onSubmit={() => erase.mutate(undefined, { onSuccess: onDone })}
          >
            <Lines title="What goes" lines={goes} />
            <Lines title="What stays" lines={[...ALWAYS_STAYS, ...stays]} />
            {other_writers.length > 0 && (
              <Notice>
                <span className="wrap-anywhere">{listSome(other_writers)}</span> also wrote on the tickets. If
                an address is theirs, erase it too, with <code>countersign erase --email</code>.
              </Notice>
            )}
            <Notice tone="warn">
              It cannot be undone. Pay what is owed first: nothing can be proposed for them afterwards.
            </Notice>
            <TextField
              label={`Type ${id} to confirm`}
              value={typed}
              autoCapitalize="off"
              spellCheck={false}
              onChange={(event) => setTyped(event.target.value)}
            />
          </Form>
        )
      }
    </Loaded>
  );
}

export function EraseButton({ customer: { id, name } }: { customer: Customer }) {
  return (
    useIsAtLeast("admin") && (
      <DialogButton label="Erase" title={`Erase ${name || id}`}>
        {(close) => <EraseForm id={id} onDone={close} />}
      </DialogButton>
    )
  );
}
