import type { Customer, Status } from "@/lib/api/types";
import { humanise } from "@/lib/format";

import { Badge } from "./ui/badge";
import type { Tone } from "./ui/tones";

const STATUSES: Record<Status, [name: string, tone: Tone]> = {
  queued: ["Queued", "neutral"],
  working: ["Working", "neutral"],
  needs_identity: ["Needs identity", "warn"],
  awaiting_approval: ["Needs approval", "accent"],
  executing: ["Carrying out", "neutral"],
  resolved: ["Answered", "good"],
  executed: ["Carried out", "good"],
  denied: ["Denied", "neutral"],
  escalated: ["With a person", "warn"],
  needs_attention: ["Needs attention", "bad"],
  closed: ["Closed", "neutral"],
};

export function StatusBadge({ status }: { status: Status }) {
  const [name, tone] = STATUSES[status];
  return <Badge tone={tone}>{name}</Badge>;
}

export function AccountBadge({ status }: { status: Customer["status"] }) {
  return <Badge tone={status === "active" ? "neutral" : "warn"}>{humanise(status)}</Badge>;
}
