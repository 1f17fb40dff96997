/** A draft is kept after it is proposed, so that its author can take it up again. */

import { useLocation, useNavigate } from "react-router";

import { useDraft } from "@/hooks/use-draft";
import { discardDraft, type Fields, saveDraft } from "@/lib/drafts";

const nameOf = (editId: number) => `policy/sent/${editId}`;

/** Gives the function to call with the id of the edit that the draft became. */
export function useKeepSent(name: string, fields: Fields) {
  const { pathname, search } = useLocation();
  return (editId: number) => {
    saveDraft(nameOf(editId), { name, page: pathname + search, json: JSON.stringify(fields) });
    discardDraft(name);
  };
}

/** Opens the editor on the draft of this edit. Null unless it was written in this browser. */
export function useReopen(editId: number) {
  const navigate = useNavigate();
  const { name, page, json } = useDraft(nameOf(editId)).fields;
  if (!name || !page || !json) return null;
  return () => {
    saveDraft(name, JSON.parse(json) as Fields);
    void navigate(page);
  };
}
