import { RevealedText } from "@/components/revealed-text";
import { Badge } from "@/components/ui/badge";
import { TONES } from "@/components/ui/tones";
import type { Schemas } from "@/lib/api/types";
import { cx } from "@/lib/cx";
import { humanise } from "@/lib/format";

const MARKS: Record<string, string> = { "+": TONES.good, "-": TONES.bad, "@": "text-muted" };

export function FileDiff({ file: { path, status, diff } }: { file: Schemas["FileChange"] }) {
  // The first two lines only name the file.
  const lines = diff.split("\n").slice(2, -1);
  return (
    <figure className="overflow-clip rounded-md border text-xs">
      <figcaption className="flex items-center justify-between gap-2 border-b bg-page px-3 py-1.5">
        <code className="min-w-0 font-medium">{path}</code> <Badge>{humanise(status)}</Badge>
      </figcaption>
      <pre className="py-1 leading-5 whitespace-pre-wrap">
        {lines.map((line, index) => (
          <span key={index} className={cx("block px-3", MARKS[line.charAt(0)])}>
            <RevealedText text={line} />
          </span>
        ))}
      </pre>
    </figure>
  );
}
