import { Link } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Notice } from "@/components/ui/notice";
import type { Action, Schemas } from "@/lib/api/types";
import { cx } from "@/lib/cx";
import { formatMoney } from "@/lib/format";
import { EXECUTOR_NAMES } from "@/lib/labels";
import { progressOf } from "@/lib/progress";

import { useRevert } from "../api";
import { Approvals } from "./approvals";

function Result({ action: { state, waits_for, executor, problem } }: { action: Action }) {
  const provider = EXECUTOR_NAMES[executor ?? "ledger"];
  if (waits_for === "payment") {
    return (
      <Notice tone="warn">
        {problem ?? `The refund is with ${provider}, and has not been paid yet.`} It can still fail.
      </Notice>
    );
  }
  if (waits_for === "answer" && (problem || state === "unknown")) {
    return (
      <Notice tone="warn">
        There is no clear answer from {provider} yet, and Countersign keeps trying. Do not do it by hand.{" "}
        {problem}
      </Notice>
    );
  }
  if (problem) return <Notice tone={state === "void" ? "warn" : "bad"}>{problem}</Notice>;
  if (state !== "done") return null;
  return (
    <p className="text-muted">
      {executor === "ledger"
        ? "Written to the local ledger only. Nobody was paid."
        : `Carried out by ${provider}.`}
    </p>
  );
}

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
  const { proposal, approvals, action } = item;
  const [state, tone] = progressOf(proposal, action);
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
      <Approvals approvals={approvals} />
      {action && <Result action={action} />}
      {action?.reverted_amount && (
        <p className="font-medium">
          {formatMoney(action.reverted_amount, proposal.currency ?? "")} of it has been reverted.
        </p>
      )}
      {action?.reference && <p className="text-muted">Reference {action.reference}</p>}
      {action?.state === "done" && (
        <p>
          <Link className="link" to={`/receipts/${action.id}`}>
            Receipt
          </Link>
        </p>
      )}
      {action?.state === "done" &&
        (action.revert.allowed ? (
          <Button disabled={revert.isPending} onClick={() => revert.mutate(action.id)}>
            {action.reverted_amount ? "Revert the rest" : "Revert"}
          </Button>
        ) : (
          <p className="text-muted">{action.revert.why_not}</p>
        ))}
      <ErrorNotice error={revert.error} />
    </div>
  );
}
