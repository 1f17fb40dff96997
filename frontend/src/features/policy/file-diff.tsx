import { useState } from "react";

import { RevealedText } from "@/components/revealed-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { TONES } from "@/components/ui/tones";
import type { Schemas } from "@/lib/api/types";
import { cx } from "@/lib/cx";
import { formatDateTime, humanise } from "@/lib/format";

import { lessonIn } from "./describe";
import { ChangedLesson } from "./lessons/lesson";

const MARKS: Record<string, string> = { "+": TONES.good, "-": TONES.bad, "@": "text-muted" };

function Lines({ lines }: { lines: string[] }) {
  return (
    <pre className="border-t py-1 leading-5 whitespace-pre-wrap">
      {lines.map((line, index) => (
        <span key={index} className={cx("block px-3", MARKS[line.charAt(0)])}>
          <RevealedText text={line} />
        </span>
      ))}
    </pre>
  );
}

function EarlierRejection({ by, at, lines }: Schemas["EarlierRejection"]) {
  return (
    <div className={cx("border-t px-3 py-1.5", TONES.warn)}>
      {by} rejected {lines ? "these lines" : "this edit"} on {formatDateTime(at)}
      {lines ? ", and the file still holds them:" : "."}
      {lines && (
        <pre className="mt-1 whitespace-pre-wrap">
          <RevealedText text={lines.join("\n")} />
        </pre>
      )}
    </div>
  );
}

// With more files than this, each diff is drawn only when it is asked for.
const MOST_OPEN = 10;

export const opensAtFirst = (path: string, among: unknown[]) =>
  among.length <= MOST_OPEN || !path.startsWith("docs/");

interface Props {
  file: Schemas["FileDiff"] & Partial<Schemas["FileChange"]>;
  startsOpen: boolean;
  isTicked?: boolean;
  /** Absent when there is no choice to make. */
  onTick?: (isTicked: boolean) => void;
}

export function FileDiff({ file: { path, status, diff, rejected }, startsOpen, isTicked, onTick }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  const name = <code className="min-w-0 font-medium break-all">{path}</code>;
  return (
    <figure className="overflow-clip rounded-md border text-xs">
      <figcaption className="flex flex-wrap items-center gap-x-2 bg-page px-3 py-1.5">
        {onTick ? (
          <label className="mr-auto flex min-h-6 items-center gap-2">
            <input
              type="checkbox"
              checked={isTicked}
              onChange={(event) => onTick(event.target.checked)}
              className="size-3.5 shrink-0 accent-brand"
            />
            {name}
          </label>
        ) : (
          <span className="mr-auto">{name}</span>
        )}
        {rejected && <Badge tone="warn">Rejected earlier</Badge>}
        <Badge>{humanise(status)}</Badge>
        {!isOpen && (
          <Button variant="quiet" aria-label={`Show ${path}`} onClick={() => setOpen(true)}>
            Show
          </Button>
        )}
      </figcaption>
      {rejected && <EarlierRejection {...rejected} />}
      {/* The first two lines only name the file. */}
      {isOpen && <Lines lines={diff.split("\n").slice(2, -1)} />}
    </figure>
  );
}

export const FileDiffs = ({ files }: { files: Schemas["FileDiff"][] }) =>
  files.map((file) =>
    lessonIn(file.path) ? (
      <ChangedLesson key={file.path} id={Number(lessonIn(file.path))} isRemoved={file.status === "removed"} />
    ) : (
      <FileDiff key={file.path} file={file} startsOpen={opensAtFirst(file.path, files)} />
    ),
  );
