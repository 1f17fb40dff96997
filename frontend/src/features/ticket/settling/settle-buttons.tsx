import { DialogButton } from "@/components/ui/dialog-button";
import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/api/types";

import { useSettle } from "../api";

interface Props {
  ticketId: string;
  action: Action;
  /** The action in words. */
  label: string;
}

const WORDS = {
  task: {
    done: [
      "Mark done",
      "Mark it done only once you have done it. The customer is then told that it is done.",
    ],
    failed: ["Could not be done", "It is recorded as failed, and the ticket stays with people."],
  },
  settlement: {
    done: [
      "It went through",
      "The provider is asked once more. Unless it says otherwise, this counts as done.",
    ],
    failed: [
      "It did not happen",
      "The provider is asked once more. Unless it says otherwise, this counts as failed and can be proposed again.",
    ],
  },
} as const;

function SettleButton({ ticketId, action, label, done }: Props & { done: boolean }) {
  const settle = useSettle(ticketId, action.id);
  const isTask = action.waits_for === "task";
  const [name, effect] = WORDS[isTask ? "task" : "settlement"][done ? "done" : "failed"];
  return (
    <DialogButton label={name} title={name} variant={done && isTask ? "primary" : "secondary"}>
      {(close) => (
        <Form
          submitLabel={done ? "Record as done" : "Record as not done"}
          request={settle}
          onSubmit={(field) =>
            settle.mutate({ done, reference: field("reference").trim() || null }, { onSuccess: close })
          }
        >
          <p className="font-medium">{label}</p>
          <p>{effect}</p>
          {done && (
            <TextField
              label="Reference (optional)"
              hint="What the other system calls it, such as a refund's id. It goes on the receipt."
              name="reference"
            />
          )}
        </Form>
      )}
    </DialogButton>
  );
}

export function SettleButtons(props: Props) {
  const { settle } = props.action;
  if (!settle.allowed) return <Notice>{settle.why_not}</Notice>;
  return (
    <div className="flex flex-wrap gap-2 [&>button]:grow">
      <SettleButton {...props} done />
      <SettleButton {...props} done={false} />
    </div>
  );
}
