import type { Ticket } from "./api/types";

/** The hand-over, for as long as a person may still have to work from it. */
export function openHandover({ status, proposal }: Ticket) {
  const isOpen = ["awaiting_approval", "escalated", "awaiting_task", "needs_attention"].includes(status);
  return (isOpen && proposal?.handover) || undefined;
}
