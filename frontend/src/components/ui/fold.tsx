import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  summary: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}

export function Fold({ summary, startsOpen, children }: Props) {
  return (
    <details open={startsOpen} className="[&[open]>summary>svg]:rotate-90">
      <summary className="-ml-1 flex min-h-6 list-none items-center gap-1 text-muted hover:text-ink">
        <ChevronRight />
        {summary}
      </summary>
      <div className="mt-2 space-y-3">{children}</div>
    </details>
  );
}
