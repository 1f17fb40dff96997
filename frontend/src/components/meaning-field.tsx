import { useQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";

import { ErrorNotice } from "@/components/ui/error-notice";
import { SelectField } from "@/components/ui/fields";
import { api, unwrap } from "@/lib/api/client";
import { keys } from "@/lib/api/query-client";
import type { Schemas } from "@/lib/api/types";

type Meant = Schemas["Meant"];

/** The field's value for a meaning. It leaves out the article, which only a lesson needs. */
export const valueOfMeaning = ({ kind, question, name }: Meant) => JSON.stringify({ kind, question, name });

export const meaningIn = (value: string | undefined) => (value ? (JSON.parse(value) as Meant) : undefined);

export function MeaningField(select: ComponentProps<"select">) {
  const { data: meanings = [], error } = useQuery({
    queryKey: [...keys.policy, "meanings"],
    queryFn: () => unwrap(api.GET("/api/v1/meanings")),
  });
  return (
    <>
      <SelectField
        label={select.required ? "What the ticket meant" : "What the ticket meant (optional)"}
        hint={select.required ? undefined : "If the agent misread it. A lead can make a lesson of this."}
        {...select}
      >
        <option value="">{select.required ? "Choose…" : "Not said"}</option>
        {[...new Set(meanings.map(({ group }) => group))].map((group) => (
          <optgroup key={group} label={group}>
            {meanings
              .filter((each) => each.group === group)
              .map(({ meaning, title }) => (
                <option key={valueOfMeaning(meaning)} value={valueOfMeaning(meaning)}>
                  {title}
                </option>
              ))}
          </optgroup>
        ))}
      </SelectField>
      <ErrorNotice error={error} />
    </>
  );
}
