import type { KeyboardEvent } from "react";

import { TextArea, TextField } from "@/components/ui/fields";
import type { Preview } from "@/lib/api/types";

import type { Edits } from "./use-edits";

interface Props {
  typed: Edits;
  proposed: Preview;
  /** The draft for the current amount. The server withdraws one that names another. */
  draft: string;
  onChange: (typed: Edits) => void;
}

const leaveOnEscape = (event: KeyboardEvent<HTMLElement>) =>
  event.key === "Escape" && event.currentTarget.blur();

export function ProposalEditor({ typed, proposed, draft, onChange }: Props) {
  return (
    <>
      {proposed.amount !== null && (
        <TextField
          label={`Amount in ${proposed.currency}`}
          inputMode="decimal"
          autoFocus
          value={typed.amount ?? proposed.amount}
          onChange={(event) => onChange({ ...typed, amount: event.target.value })}
          onKeyDown={leaveOnEscape}
        />
      )}
      <TextArea
        label="Reply"
        autoFocus={proposed.amount === null}
        value={typed.reply ?? draft}
        onChange={({ target }) => onChange({ ...typed, reply: target.value })}
        onKeyDown={leaveOnEscape}
      />
    </>
  );
}
