import type { ReactNode } from "react";

import { cx } from "@/lib/cx";

import { type Tone, TONES } from "./tones";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={cx(
        "inline-flex shrink-0 items-center gap-1 rounded px-1.5 py-0.5 text-xs font-medium whitespace-nowrap [&>svg]:size-3",
        TONES[tone],
      )}
    >
      {children}
    </span>
  );
}
