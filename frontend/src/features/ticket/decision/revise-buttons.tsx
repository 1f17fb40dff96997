import { Form } from "@/components/ui/form";
import { soleAmount } from "@/lib/actions";
import type { Evidence, Preview, Step } from "@/lib/api/types";

import { checkRevision, useRevise } from "../api";
import { TicketDialogButton } from "../dialogs";
import { useTicketDraft } from "../drafts";
import { LiveCheck, useLiveCheck } from "./live-check";
import { TermFields, termsIn } from "./term-fields";
import { whyNotStill } from "./why-not-still";

interface Props {
  /** The proposal, as the person saw it when they chose to revise it. */
  opened: Preview;
  step: Step;
  place: number;
}

interface FormProps extends Props {
  evidence: Evidence;
  drop: boolean;
  onDone: () => void;
}

function ReviseForm({ evidence, opened, step, place, drop, onDone }: FormProps) {
  const { ticket, permissions } = evidence;
  const draft = useTicketDraft(ticket.id, "revise", step.target);
  const revise = useRevise(ticket.id, draft.discard);
  const terms = termsIn({ form: step.form, draft });
  const at = { proposal_id: opened.proposal_id, place };
  const revision = drop ? { ...at, drop } : terms && { ...at, terms };
  const isAsItWas = step.form.every(({ name, value }) => terms?.[name] === (value || null));
  const check = useLiveCheck(ticket.id, revision, checkRevision);
  return (
    <Form
      submitLabel={drop ? "Drop it" : "Use these terms"}
      request={revise}
      isRefused={check.isRefused || (!drop && isAsItWas)}
      whyNot={whyNotStill(opened, evidence) ?? permissions.propose?.why_not}
      onSubmit={() => revision && revise.mutate(revision, { onSuccess: onDone })}
    >
      <p className={drop ? "line-through" : "text-muted"}>{step.label}</p>
      {!drop && <TermFields form={step.form} draft={draft} />}
      <p>{drop ? "This is left" : "The proposal becomes this"}, and still waits for approval:</p>
      <LiveCheck {...check} />
    </Form>
  );
}

export function ReviseButtons({ disabled, ...props }: Props & { disabled: boolean }) {
  const { opened, step } = props;
  // Edit lowers a sole amount, and keeps the reply.
  const isForEdit =
    step.target === soleAmount(opened.steps)?.target && step.form.every(({ name }) => name === "amount");
  const button = (label: string, title: string, drop: boolean) => (
    <TicketDialogButton
      label={label}
      aria-label={`${label}: ${step.label}`}
      title={title}
      disabled={disabled}
    >
      {(now, close) => <ReviseForm {...props} evidence={now} drop={drop} onDone={close} />}
    </TicketDialogButton>
  );
  return (
    <div className="flex gap-2 empty:hidden">
      {step.form.length > 0 && !isForEdit && button("Change terms", "Change the terms", false)}
      {opened.steps.length > 1 && button("Drop", "Drop this action", true)}
    </div>
  );
}
