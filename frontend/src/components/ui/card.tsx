import { type ReactNode, useId } from "react";

import { cx } from "@/lib/cx";

interface Props {
  title: string;
  aside?: ReactNode;
  /** Lets a table or a list run to the edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, aside, flush, children }: Props) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="min-w-0 overflow-clip rounded-lg border bg-surface">
      <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1 px-4 pt-3 pb-2">
        <h2 id={id} className="font-semibold">
          {title}
        </h2>
        {aside && <div className="flex min-w-0 flex-wrap items-center gap-2 text-xs text-muted">{aside}</div>}
      </div>
      <div className={cx(!flush && "space-y-3 px-4 pb-3.5")}>{children}</div>
    </section>
  );
}
