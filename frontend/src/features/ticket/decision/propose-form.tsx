import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { ErrorNotice } from "@/components/ui/error-notice";
import { SelectField, TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { companyQuery } from "@/lib/api/company";
import type { Evidence, Permission } from "@/lib/api/types";

import { useChoices, usePropose } from "../api";
import { groupOf, GROUPS, type Option, optionsOf, UNLISTED_OUTAGE, WITHOUT_ACTION } from "./options";

function OptionFields({ option, override }: { option: Option; override: Permission | undefined }) {
  const canBeOverridden = option.overridable || option.amount !== null;
  return (
    <>
      {option.reasons.length > 0 && (
        <Notice tone={option.obstacle ? "warn" : "neutral"}>{option.reasons.join(" ")}</Notice>
      )}
      {option.amount && (
        <TextField
          label={`Amount in ${option.currency}`}
          name="amount"
          inputMode="decimal"
          defaultValue={option.amount}
          required
        />
      )}
      {option === UNLISTED_OUTAGE && (
        <TextField label="Hours of outage" name="hours" inputMode="decimal" required />
      )}
      {canBeOverridden && override?.allowed && (
        <TextField
          label="Reason to override the policy"
          hint="Needed only to go past the refund window or a limit."
          name="override"
          required={option.overridable}
        />
      )}
      {option.overridable && override?.why_not && <Notice>{override.why_not}</Notice>}
      <TextArea
        label="Reply (optional)"
        hint="A sentence that says what was done is added to it."
        name="reply"
        rows={3}
      />
    </>
  );
}

export function ProposeForm({
  evidence: { ticket, customer, preview, permissions },
}: {
  evidence: Evidence;
}) {
  const choices = useChoices(ticket.id);
  const listsNoOutages = useQuery(companyQuery).data?.incidents === null;
  const propose = usePropose(ticket.id);
  const [name, setName] = useState("");
  const options = [
    ...optionsOf(choices.data ?? [], customer?.billing ?? []),
    ...(listsNoOutages ? [UNLISTED_OUTAGE] : []),
    ...WITHOUT_ACTION,
  ];
  const chosen = options.find((option) => option.name === name);

  function submit(field: (name: string) => string) {
    if (!chosen) return;
    const given = (key: string) => field(key).trim() || undefined;
    propose.mutate({
      ...chosen.wish,
      replaces: preview?.proposal_id,
      amount: given("amount"),
      outage_hours: given("hours"),
      override_reason: given("override"),
      reply: given("reply"),
    });
  }

  return (
    <Form submitLabel="Propose" request={propose} onSubmit={submit}>
      <SelectField
        label="Action"
        hint="It waits for approval like any other proposal."
        value={name}
        onChange={(event) => {
          setName(event.target.value);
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
      <ErrorNotice error={choices.error} />
      {chosen && <OptionFields key={name} option={chosen} override={permissions.override} />}
    </Form>
  );
}
