import type { Mark } from "@/components/ledger-table";
import type { Entry } from "@/lib/api/types";

const NEWEST_SHOWN = 4;

/** Marks the entries that a proposal names, their twins, and the entries that this ticket wrote. */
export function markEntries(entries: Entry[], namedIds: (string | null)[], writtenIds: (string | null)[]) {
  const named = entries.filter((entry) => namedIds.includes(entry.id));
  const marks = new Map<string, Mark>();
  for (const entry of entries) {
    if (writtenIds.includes(entry.id)) marks.set(entry.id, { label: "From this ticket", tone: "good" });
    else if (named.includes(entry)) marks.set(entry.id, { label: "In question", tone: "accent" });
    else if (named.some(({ id, duplicate_of }) => entry.id === duplicate_of || entry.duplicate_of === id)) {
      marks.set(entry.id, { label: "Its twin", tone: "neutral" });
    }
  }
  return marks;
}

/** The newest entries, and however old they are, the marked ones and their refunds. */
export const excerptOf = (entries: Entry[], marks: Map<string, Mark>) =>
  entries.filter(
    (entry, index) => index < NEWEST_SHOWN || marks.has(entry.id) || marks.has(entry.refunds_id ?? ""),
  );
