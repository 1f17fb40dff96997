import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";

/** What was changed both on disk and in the console. */
export function Conflicts({ conflicts }: { conflicts: Schemas["PolicyConflict"][] }) {
  if (conflicts.length === 0) return null;
  return (
    <Notice tone="warn">
      <p className="font-medium">The files on disk would undo what was edited in the console.</p>
      <ul aria-label="Conflicts">
        {conflicts.map(({ path, key, console, other }) => (
          <li key={`${path} ${key}`}>
            <code className="text-xs">{key ?? path}</code>
            {key && `: ${console ?? "not set"} in the console, ${other ?? "not set"} on disk`}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
