import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { ErrorNotice } from "@/components/ui/error-notice";
import { SelectField, TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { companyQuery } from "@/lib/api/company";
import type { Evidence, Permission, Preview } from "@/lib/api/types";

import { useChoices, usePropose } from "../api";
import { useTicketDraft } from "../drafts";
import { groupOf, GROUPS, type Option, optionsOf, UNLISTED_OUTAGE, WITHOUT_ACTION } from "./options";
import { useOlderCharge } from "./use-older-charge";
import { whyNotStill } from "./why-not-still";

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
      {option.amount && (
        <TextField
          label={`Amount in ${option.currency}`}
          inputMode="decimal"
          {...draft.bind("amount", option.amount)}
          required
        />
      )}
      {option === UNLISTED_OUTAGE && (
        <TextField label="Hours of outage" {...draft.bind("hours")} inputMode="decimal" required />
      )}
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
  const listsNoOutages = useQuery(companyQuery).data?.incidents === null;
  const propose = usePropose(ticket.id, draft.discard);
  const options = [
    ...optionsOf(older.data ?? choices.data ?? [], customer?.billing ?? []),
    ...(listsNoOutages ? [UNLISTED_OUTAGE] : []),
    ...WITHOUT_ACTION,
  ];
  const chosen = options.find((option) => option.name === draft.fields.choice);

  function submit(field: (name: string) => string) {
    if (!chosen) return;
    const given = (key: string) => field(key).trim() || undefined;
    propose.mutate(
      {
        ...chosen.wish,
        replaces: opened?.proposal_id,
        amount: given("amount"),
        outage_hours: given("hours"),
        override_reason: given("override"),
        reply: given("reply"),
      },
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
        value={chosen?.name ?? ""}
        onChange={(event) => {
          draft.change({ choice: event.target.value, amount: undefined });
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
                  <option key={option.name} value={option.name}>
                    {option.name}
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
