import { memo } from "react";

import { type Piece, reveal } from "@/lib/reveal";

function show({ kind, text }: Piece, index: number) {
  if (kind === "text") return text;
  return (
    <mark
      key={index}
      dir="ltr"
      className="mx-px rounded border border-bad/40 bg-bad-soft px-1 font-mono text-xs text-bad"
    >
      {kind === "decoded" ? `invisible text: ${text}` : text}
    </mark>
  );
}

/** Text that a customer wrote, with whatever it hides made visible. */
export const RevealedText = memo(function RevealedText({ text }: { text: string }) {
  return reveal(text).map(({ isHiddenMarkup, pieces }, index) =>
    isHiddenMarkup ? (
      <mark
        key={index}
        title="A mail reader would hide this"
        className="rounded bg-bad-soft box-decoration-clone px-1 py-0.5 font-mono text-xs text-bad"
      >
        {pieces.map(show)}
      </mark>
    ) : (
      <span key={index}>{pieces.map(show)}</span>
    ),
  );
});
