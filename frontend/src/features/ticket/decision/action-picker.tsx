import { Button } from "@/components/ui/button";
import { SelectField } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";

import type { useTicketDraft } from "../drafts";
import { groupOf, GROUPS, type Option } from "./options";
import { TermFields, termsIn } from "./term-fields";

type Draft = ReturnType<typeof useTicketDraft>;

/** The title that is chosen in a slot. It is "" before that, and undefined if the slot is not in use. */
export const titleIn = (draft: Draft, slot: number) => draft.fields[`choice.${slot}`];

/** Also forgets the terms of what was chosen there before. */
export function choose(draft: Draft, slot: number, title: string | undefined) {
  const terms = Object.keys(draft.fields).filter((name) => name.split(".")[1] === String(slot));
  draft.change({ ...Object.fromEntries(terms.map((name) => [name, undefined])), [`choice.${slot}`]: title });
}

interface Props {
  slot: number;
  label: string;
  options: Option[];
  chosen: Option | undefined;
  isLoading: boolean;
  draft: Draft;
}

/** One action of a new proposal, with its terms. */
export function ActionPicker({ slot, label, options, chosen, isLoading, draft }: Props) {
  const isIncomplete = chosen && !termsIn({ form: chosen.form, draft, slot });
  return (
    <div role="group" aria-label={label} className="relative space-y-3.5 not-first:border-t not-first:pt-3.5">
      <SelectField
        label={label}
        value={chosen?.title ?? ""}
        onChange={({ target }) => choose(draft, slot, target.value)}
        required
      >
        <option value="">{isLoading ? "Loading…" : "Choose…"}</option>
        {GROUPS.map((group) => {
          const members = options.filter((option) => groupOf(option) === group);
          return (
            members.length > 0 && (
              <optgroup key={group} label={group}>
                {members.map(({ title }, index) => (
                  <option key={index} value={title}>
                    {title}
                  </option>
                ))}
              </optgroup>
            )
          );
        })}
      </SelectField>
      {isIncomplete && chosen.obstacle && <Notice tone="warn">{chosen.reasons.join(" ")}</Notice>}
      {chosen && <TermFields form={chosen.form} draft={draft} slot={slot} />}
      {slot > 0 && (
        <Button
          variant="quiet"
          aria-label={`Remove ${label.toLowerCase()}`}
          className="absolute top-2 right-0 min-h-7!"
          onClick={() => choose(draft, slot, undefined)}
        >
          Remove
        </Button>
      )}
    </div>
  );
}
