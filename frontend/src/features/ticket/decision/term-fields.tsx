import { SelectField, TextField } from "@/components/ui/fields";
import type { Schemas } from "@/lib/api/types";

import type { useTicketDraft } from "../drafts";

type FormField = Schemas["FormField"];

interface Props {
  form: FormField[];
  draft: ReturnType<typeof useTicketDraft>;
  /** Tells the actions of one draft apart. */
  slot?: number;
}

const INPUT_MODES = { decimal: "decimal", integer: "numeric", text: "text", email: "email" } as const;

/** A term's name in the draft, which also says whether it was chosen or typed. */
const controlOf = ({ name, type }: FormField, slot: number) =>
  `${type === "choice" ? "choice" : "term"}.${slot}.${name}`;

/** The terms as they are filled in, with null for a blank. Undefined while one that is needed is blank. */
export function termsIn({ form, draft, slot = 0 }: Props) {
  const valueOf = (field: FormField) => (draft.fields[controlOf(field, slot)] ?? field.value)?.trim() || null;
  if (form.some((field) => !field.optional && valueOf(field) === null)) return undefined;
  return Object.fromEntries(form.map((field) => [field.name, valueOf(field)]));
}

/** The form that the server describes for an action. */
export function TermFields({ form, draft, slot = 0 }: Props) {
  if (form.length === 0) return null;
  return (
    <div className="grid grid-cols-2 gap-x-3 gap-y-3.5">
      {form.map((field) => {
        const { name, label, type, options = [], optional } = field;
        const control = { label, required: !optional, ...draft.bind(controlOf(field, slot), field.value) };
        const isShort = form.length > 1 && type !== "text" && type !== "email";
        return (
          <div key={name} className={isShort ? undefined : "col-span-2"}>
            {type === "choice" ? (
              <SelectField {...control}>
                {(optional || !field.value) && (
                  <option value="">{optional ? "By the policy" : "Choose…"}</option>
                )}
                {options.map((option) => (
                  <option key={option.value} value={option.value}>
                    {option.label}
                  </option>
                ))}
              </SelectField>
            ) : (
              <TextField inputMode={INPUT_MODES[type]} autoCapitalize="none" {...control} />
            )}
          </div>
        );
      })}
    </div>
  );
}
