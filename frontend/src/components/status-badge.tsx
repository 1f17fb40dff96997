import type { Customer, Schemas, Status, Ticket } from "@/lib/api/types";
import { humanise } from "@/lib/format";
import { DELAYS, type Label } from "@/lib/progress";

import { Badge } from "./ui/badge";

const STATUSES: Record<Status, Label> = {
  queued: ["Queued", "neutral"],
  working: ["Working", "neutral"],
  needs_identity: ["Needs identity", "warn"],
  awaiting_approval: ["Needs approval", "accent"],
  executing: ["Carrying out", "neutral"],
  awaiting_task: ["To do by hand", "accent"],
  resolved: ["Answered", "good"],
  executed: ["Carried out", "good"],
  denied: ["Denied", "neutral"],
  escalated: ["With a person", "warn"],
  needs_attention: ["Needs attention", "bad"],
  closed: ["Closed", "neutral"],
};

export function StatusBadge({ ticket: { status, delay } }: { ticket: Pick<Ticket, "status" | "delay"> }) {
  const claimsTooMuch = delay && (status === "executing" || status === "executed");
  const [name, tone] = claimsTooMuch ? DELAYS[delay] : STATUSES[status];
  return <Badge tone={tone}>{name}</Badge>;
}

const PRIORITIES: Record<Schemas["Handover"]["priority"], Label> = {
  urgent: ["Urgent", "bad"],
  high: ["High priority", "warn"],
  normal: ["Normal priority", "neutral"],
};

export function PriorityBadge({ priority }: { priority: keyof typeof PRIORITIES }) {
  const [name, tone] = PRIORITIES[priority];
  return <Badge tone={tone}>{name}</Badge>;
}

export function TicketMarks({ ticket }: { ticket: Ticket }) {
  return (
    <>
      {ticket.new_message && <Badge tone="accent">New message</Badge>}
      {ticket.set_aside && <Badge>Not read by the agent</Badge>}
      {ticket.shadow && <Badge>Shadow</Badge>}
    </>
  );
}

export const ROLES: Record<Customer["contacts"][number]["role"], Label> = {
  owner: ["Owner", "neutral"],
  billing: ["Billing contact", "neutral"],
  member: ["Member", "warn"],
};

export function RoleBadge({ role }: { role: keyof typeof ROLES }) {
  const [name, tone] = ROLES[role];
  return <Badge tone={tone}>{name}</Badge>;
}

export function AccountBadge({ status }: { status: Customer["status"] }) {
  return <Badge tone={status === "active" ? "neutral" : "warn"}>{humanise(status)}</Badge>;
}
