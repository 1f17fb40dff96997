import { Badge } from "@/components/ui/badge";
import type { Schemas } from "@/lib/api/types";
import { cx } from "@/lib/cx";
import { leastAdvanced, progressOf, stoppedShort } from "@/lib/progress";

import { ActionList, ActionOutcome } from "./action-outcome";
import { Approvals } from "./approvals";

/** A proposal and what became of it: who decided, why, and whether it was carried out. */
export function HistoryEntry({
  ticketId,
  item,
  prominent,
}: {
  ticketId: string;
  item: Schemas["HistoryItem"];
  prominent?: boolean;
}) {
  const { proposal, approvals, actions } = item;
  const action = leastAdvanced(actions);
  const [state, tone] =
    stoppedShort(actions) && actions.some(({ state }) => state === "done")
      ? (["Partly done", "bad"] as const)
      : progressOf(proposal, action);
  return (
    <div className="space-y-1.5">
      <div className="flex items-baseline justify-between gap-3">
        <p className={cx(prominent ? "text-lg leading-snug font-semibold tracking-tight" : "font-medium")}>
          {actions.length > 1 ? `${actions.length} actions` : proposal.label}
        </p>
        <Badge tone={tone}>{state}</Badge>
      </div>
      {!proposal.summary.startsWith(proposal.label) && !action && <p>{proposal.summary}</p>}
      {item.author && <p className="text-muted">Proposed by {item.author}</p>}
      {proposal.override_reason && <p>Overrides the policy: {proposal.override_reason}</p>}
      <Approvals approvals={approvals} />
      {actions.length > 1 ? (
        <ActionList ticketId={ticketId} actions={actions} />
      ) : (
        action && <ActionOutcome ticketId={ticketId} action={action} />
      )}
    </div>
  );
}
