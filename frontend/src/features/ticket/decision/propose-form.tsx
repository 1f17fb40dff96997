import { Plus } from "lucide-react";
import { useState } from "react";

import { MeaningField, meaningIn } from "@/components/meaning-field";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Evidence, Preview, Schemas } from "@/lib/api/types";

import { checkProposal, useChoices, usePropose } from "../api";
import { useTicketDraft } from "../drafts";
import { ActionPicker, choose, titleIn } from "./action-picker";
import { LiveCheck, useLiveCheck } from "./live-check";
import { WITHOUT_ACTION } from "./options";
import { termsIn } from "./term-fields";
import { useOlderCharge } from "./use-older-charge";
import { whyNotStill } from "./why-not-still";

// One for each action that a proposal can hold.
const SLOTS = [0, 1, 2];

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

  const actions = older.data ?? choices.data ?? [];
  const startsWithAnAction = actions.some(({ title }) => title === titleIn(draft, 0));
  const isInUse = (slot: number) => slot === 0 || (startsWithAnAction && titleIn(draft, slot) !== undefined);
  const freeSlot = SLOTS.find((slot) => !isInUse(slot));
  const pickers = SLOTS.filter(isInUse).map((slot) => {
    const options = slot === 0 ? [...actions, ...WITHOUT_ACTION] : actions;
    const chosen = options.find(({ title }) => title === titleIn(draft, slot));
    const terms = chosen && termsIn({ form: chosen.form, draft, slot });
    return { slot, options, chosen, action: chosen && terms && { ...chosen.proposes, ...terms } };
  });

  const asksForAReason =
    permissions.override?.allowed &&
    pickers.some(
      ({ chosen }) => chosen && (chosen.overridable || chosen.amount !== null || chosen.charge_id),
    );
  const [first, ...then] = pickers.map(({ action }) => action);
  const override_reason = (asksForAReason && draft.fields.override?.trim()) || undefined;
  const proposal = pickers.every(({ action }) => action)
    ? ({ ...first, then, override_reason } as Schemas["NewProposal"])
    : undefined;
  const check = useLiveCheck(ticket.id, startsWithAnAction ? proposal : undefined, checkProposal);
  const needsAnOverride = check.steps.some(({ overridable }) => overridable);

  return (
    <Form
      submitLabel="Propose"
      request={propose}
      isRefused={check.isRefused}
      whyNot={whyNotStill(opened, evidence) ?? permissions.propose?.why_not}
      onSubmit={(field) =>
        proposal &&
        propose.mutate(
          {
            ...proposal,
            replaces: opened?.proposal_id,
            reply: field("reply").trim() || undefined,
            meant: meaningIn(field("choice.meant")),
          } as Schemas["NewProposal"],
          { onSuccess: onDone },
        )
      }
    >
      <p className="text-muted">It waits for approval like any other proposal.</p>
      {customer?.next_cursor && (
        <TextField
          label="Id of an older charge (optional)"
          hint="The list has the newest charges. This adds one to it."
          onBlur={(event) => setOlderId(event.target.value.trim())}
        />
      )}
      <div className="space-y-3.5" onChange={() => propose.isError && propose.reset()}>
        {pickers.map(({ slot, options, chosen }, place) => (
          <ActionPicker
            key={slot}
            slot={slot}
            label={place === 0 ? "Action" : `Action ${place + 1}`}
            options={options}
            chosen={chosen}
            isLoading={choices.isPending}
            draft={draft}
          />
        ))}
      </div>
      {startsWithAnAction && freeSlot !== undefined && (
        <Button onClick={() => choose(draft, freeSlot, "")}>
          <Plus /> Add another action
        </Button>
      )}
      <ErrorNotice error={choices.error ?? older.error} />
      <LiveCheck {...check} />
      {asksForAReason && (
        <TextField
          label="Reason to override the policy"
          hint="Needed only to go past the refund window or a limit."
          {...draft.bind("override")}
          required={needsAnOverride && check.isCurrent}
        />
      )}
      {needsAnOverride && permissions.override?.why_not && <Notice>{permissions.override.why_not}</Notice>}
      {pickers[0]?.chosen && (
        <TextArea
          label="Reply (optional)"
          hint="A sentence that says what was done is added to it."
          {...draft.bind("reply")}
          rows={3}
        />
      )}
      {pickers[0]?.chosen && <MeaningField {...draft.bind("choice.meant")} />}
    </Form>
  );
}
