import { type ChangeEvent, useSyncExternalStore } from "react";

import { allDrafts, discardDraft, type Fields, saveDraft, subscribeToDrafts } from "@/lib/drafts";

export const useAllDrafts = () => useSyncExternalStore(subscribeToDrafts, allDrafts);

/** A form's fields, which outlast its dialog, the page and a reload. */
export function useDraft(name: string) {
  const fields: Fields = useAllDrafts().get(name) ?? {};
  const change = (changes: Fields) => saveDraft(name, { ...fields, ...changes });
  return {
    fields,
    change,
    discard: () => discardDraft(name),
    /** The props that tie a control to one field. */
    bind: (field: string, initial = "") => ({
      name: field,
      value: fields[field] ?? initial,
      onChange: ({ target }: ChangeEvent<{ value: string }>) => change({ [field]: target.value }),
    }),
  };
}
