import type { Evidence } from "@/lib/api/types";

/** Why work on the ticket stands still, if it does. What is added meanwhile, such as a note, does not end it. */
export function holdOn({ ticket, steps }: Evidence) {
  if (ticket.delay === "held") return steps.findLast(({ step }) => step === "held")?.message ?? null;
  const last = steps.findLast(({ actor }) => !actor);
  const isWithTheAgent = ticket.status === "queued" || ticket.status === "working";
  return isWithTheAgent && last?.step === "held" ? last.message : null;
}
