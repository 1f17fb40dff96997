import { TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Action, Evidence } from "@/lib/api/types";

import { useEvidence, useSettle } from "../api";
import { TicketDialogButton } from "../dialogs";
import { useTicketDraft } from "../drafts";
import { WrittenSince } from "../thread/written-since";

interface Props {
  action: Action;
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

const wordsFor = ({ waits_for }: Action, done: boolean) =>
  WORDS[waits_for === "task" ? "task" : "settlement"][done ? "done" : "failed"];

interface FormProps extends Props {
  evidence: Evidence;
  done: boolean;
  onDone: () => void;
}

function SettleForm({ evidence, action, done, onDone }: FormProps) {
  const { ticket, history } = evidence;
  // The page may have missed a message that takes the request back, so the ticket is read again first.
  const isFresh = useEvidence(ticket.id).isFetchedAfterMount;
  const draft = useTicketDraft(ticket.id, "settle", action.id);
  const settle = useSettle(ticket.id, action.id, draft.discard);
  const [, effect] = wordsFor(action, done);
  return (
    <Form
      submitLabel={done ? "Record as done" : "Record as not done"}
      request={{ ...settle, isPending: settle.isPending || !isFresh }}
      whyNot={history.flatMap(({ actions }) => actions).find(({ id }) => id === action.id)?.settle.why_not}
      onSubmit={(field) =>
        settle.mutate(
          { done, reference: field("reference").trim() || null, reason: field("reason") || null },
          { onSuccess: onDone },
        )
      }
    >
      <p className="font-medium">{action.label}</p>
      <WrittenSince evidence={evidence} />
      <p>{effect}</p>
      {done ? (
        <TextField
          label="Reference (optional)"
          hint="What the other system calls it, such as a refund's id. It goes on the receipt."
          {...draft.bind("reference")}
        />
      ) : (
        <TextArea
          label="Reason"
          hint="It is kept as a note, which only staff see."
          {...draft.bind("reason")}
          rows={2}
          required={action.waits_for === "task"}
        />
      )}
    </Form>
  );
}

function SettleButton(props: Props & { done: boolean }) {
  const { action, done } = props;
  const [name] = wordsFor(action, done);
  return (
    <TicketDialogButton
      label={name}
      title={name}
      variant={done && action.waits_for === "task" ? "primary" : "secondary"}
    >
      {(now, close) => <SettleForm {...props} evidence={now} onDone={close} />}
    </TicketDialogButton>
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
