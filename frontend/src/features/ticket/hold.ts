import type { Evidence, Status } from "@/lib/api/types";

const UNDER_WAY: Status[] = ["queued", "working", "executing"];

/** Why work on the ticket stands still, if it does. What people add meanwhile, such as a note, does not end it. */
export function holdOn({ ticket, steps }: Evidence) {
  const last = steps.findLast(({ actor }) => !actor);
  return UNDER_WAY.includes(ticket.status) && last?.step === "held" ? last.message : null;
}
