import { useState } from "react";

import { ErrorNotice } from "@/components/ui/error-notice";
import { SelectField, TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Evidence, Permission, Preview, Schemas } from "@/lib/api/types";

import { useChoices, usePropose } from "../api";
import { useTicketDraft } from "../drafts";
import { groupOf, GROUPS, type Option, WITHOUT_ACTION } from "./options";
import { useOlderCharge } from "./use-older-charge";
import { whyNotStill } from "./why-not-still";

const INPUT_MODES = {
  decimal: "decimal",
  integer: "numeric",
  text: "text",
  email: "email",
  choice: "text",
} as const;

// Keeps a term's name apart from those of the form's own fields.
const controlOf = ({ name }: Schemas["FormField"]) => `term.${name}`;

interface FieldsProps {
  option: Option;
  override: Permission | undefined;
  draft: ReturnType<typeof useTicketDraft>;
}

function OptionFields({ option, override, draft }: FieldsProps) {
  const canBeOverridden = option.overridable || option.amount !== null;
  return (
    <>
      {option.reasons.length > 0 && (
        <Notice tone={option.obstacle ? "warn" : "neutral"}>{option.reasons.join(" ")}</Notice>
      )}
      {option.form.map((field) => (
        <TextField
          key={field.name}
          label={field.label}
          inputMode={INPUT_MODES[field.type]}
          {...draft.bind(controlOf(field), field.value)}
          required
        />
      ))}
      {canBeOverridden && override?.allowed && (
        <TextField
          label="Reason to override the policy"
          hint="Needed only to go past the refund window or a limit."
          {...draft.bind("override")}
          required={option.overridable}
        />
      )}
      {option.overridable && override?.why_not && <Notice>{override.why_not}</Notice>}
      <TextArea
        label="Reply (optional)"
        hint="A sentence that says what was done is added to it."
        {...draft.bind("reply")}
        rows={3}
      />
    </>
  );
}

interface Props {
  evidence: Evidence;
  /** The proposal that this would replace. */
  opened: Preview | null;
  onDone: () => void;
}

export function ProposeForm({ evidence, opened, onDone }: Props) {
  const { ticket, customer, permissions } = evidence;
  const draft = useTicketDraft(ticket.id, "propose");
  const choices = useChoices(ticket.id);
  const [olderId, setOlderId] = useState("");
  const older = useOlderCharge(ticket.id, olderId);
  const propose = usePropose(ticket.id, draft.discard);
  const options = [...(older.data ?? choices.data ?? []), ...WITHOUT_ACTION];
  const chosen = options.find((option) => option.title === draft.fields.choice);

  function submit(field: (name: string) => string) {
    if (!chosen) return;
    const given = (key: string) => field(key).trim() || undefined;
    propose.mutate(
      {
        ...chosen.proposes,
        ...Object.fromEntries(chosen.form.map((each) => [each.name, given(controlOf(each))])),
        replaces: opened?.proposal_id,
        override_reason: given("override"),
        reply: given("reply"),
      } as Schemas["NewProposal"],
      { onSuccess: onDone },
    );
  }

  return (
    <Form
      submitLabel="Propose"
      request={propose}
      whyNot={whyNotStill(opened, evidence) ?? permissions.propose?.why_not}
      onSubmit={submit}
    >
      {customer?.next_cursor && (
        <TextField
          label="Id of an older charge (optional)"
          hint="The list has the newest charges. This adds one to it."
          onBlur={(event) => setOlderId(event.target.value.trim())}
        />
      )}
      <SelectField
        label="Action"
        hint="It waits for approval like any other proposal."
        value={chosen?.title ?? ""}
        onChange={(event) => {
          const cleared = options.flatMap(({ form }) => form).map((each) => [controlOf(each), undefined]);
          draft.change({ ...Object.fromEntries(cleared), choice: event.target.value });
          propose.reset();
        }}
        required
      >
        <option value="">{choices.isPending ? "Loading…" : "Choose…"}</option>
        {GROUPS.map((group) => {
          const members = options.filter((option) => groupOf(option) === group);
          return (
            members.length > 0 && (
              <optgroup key={group} label={group}>
                {members.map((option) => (
                  <option key={option.title} value={option.title}>
                    {option.title}
                  </option>
                ))}
              </optgroup>
            )
          );
        })}
      </SelectField>
      <ErrorNotice error={choices.error ?? older.error} />
      {chosen && <OptionFields option={chosen} draft={draft} override={permissions.override} />}
    </Form>
  );
}
