import { Link } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tones";
import type { Schemas } from "@/lib/api/types";
import { cx } from "@/lib/cx";

import { useRevert } from "../api";

type Item = Schemas["HistoryItem"];
type State = Item["proposal"]["state"] | Schemas["ActionView"]["state"];

const STATES: Record<State, [name: string, tone: Tone]> = {
  open: ["Waiting", "accent"],
  answered: ["Answered", "good"],
  approved: ["Approved", "accent"],
  denied: ["Denied", "bad"],
  void: ["No longer held", "warn"],
  replaced: ["Set aside", "neutral"],
  undone: ["Undone", "neutral"],
  sent: ["Being carried out", "accent"],
  done: ["Done", "good"],
  failed: ["Failed", "bad"],
  unknown: ["Result unknown", "bad"],
};

/** A proposal and what became of it: who decided, why, and whether it was carried out. */
export function HistoryEntry({
  ticketId,
  item,
  prominent,
}: {
  ticketId: string;
  item: Item;
  prominent?: boolean;
}) {
  const { proposal, approvals, action } = item;
  const [state, tone] = STATES[action?.state ?? proposal.state];
  const revert = useRevert(ticketId);
  return (
    <div className="space-y-1.5">
      <div className="flex items-baseline justify-between gap-3">
        <p className={cx(prominent ? "text-lg leading-snug font-semibold tracking-tight" : "font-medium")}>
          {proposal.label}
        </p>
        <Badge tone={tone}>{state}</Badge>
      </div>
      {!proposal.summary.startsWith(proposal.label) && !action && <p>{proposal.summary}</p>}
      {item.author && <p className="text-muted">Proposed by {item.author}</p>}
      {proposal.override_reason && <p>Overrides the policy: {proposal.override_reason}</p>}
      {approvals.map((approval, index) => (
        <div key={index}>
          <p className="text-muted">
            {approval.decision === "approve" ? "Approved" : "Denied"} {approval.edited && "with edits "}by{" "}
            {approval.person} · <Time at={approval.created_at} />
          </p>
          {approval.note && <p className="mt-1 border-l-2 pl-2 whitespace-pre-wrap">{approval.note}</p>}
        </div>
      ))}
      {action?.reference && <p className="text-muted">Reference {action.reference}</p>}
      {action?.state === "done" && (
        <p>
          <Link className="link" to={`/receipts/${action.id}`}>
            Receipt
          </Link>
        </p>
      )}
      {action?.problem && <Notice tone="bad">{action.problem}</Notice>}
      {action?.state === "done" &&
        (action.revert.allowed ? (
          <Button disabled={revert.isPending} onClick={() => revert.mutate(action.id)}>
            Revert
          </Button>
        ) : (
          <p className="text-muted">{action.revert.why_not}</p>
        ))}
      <ErrorNotice error={revert.error} />
    </div>
  );
}
