import { Link } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/api/types";
import { formatMoney } from "@/lib/format";
import { EXECUTOR_NAMES } from "@/lib/labels";
import { needsAPerson, progressOf, stoppedShort } from "@/lib/progress";

import { useRevert } from "../api";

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

/** What became of one action, with its receipt and its Revert. */
export function ActionOutcome({ ticketId, action }: { ticketId: string; action: Action }) {
  const revert = useRevert(ticketId);
  return (
    <>
      <Result action={action} />
      {action.reverted_amount && (
        <p className="font-medium">
          {formatMoney(action.reverted_amount, action.currency ?? "")} of it has been reverted.
        </p>
      )}
      {action.reference && <p className="text-muted">Reference {action.reference}</p>}
      {action.state === "done" && (
        <p>
          <Link className="link" to={`/receipts/${action.id}`}>
            Receipt
          </Link>
        </p>
      )}
      {action.state === "done" &&
        (action.revert.allowed ? (
          <Button disabled={revert.isPending} onClick={() => revert.mutate(action.id)}>
            {action.reverted_amount ? "Revert the rest" : "Revert"}
          </Button>
        ) : (
          <p className="text-muted">{action.revert.why_not}</p>
        ))}
      <ErrorNotice error={revert.error} />
    </>
  );
}

/** Once one has failed or been stopped: how many of them happened. */
function Shortfall({ actions }: { actions: Action[] }) {
  if (!stoppedShort(actions)) return null;
  const done = actions.filter(({ state }) => state === "done").length;
  return (
    <Notice tone="bad">
      {done === 0 ? "None" : `Only ${done}`} of the {actions.length} actions {done > 1 ? "were" : "was"} done.
    </Notice>
  );
}

/** The actions of a proposal that has several, in order, each with its own state. */
export function ActionList({ ticketId, actions }: { ticketId: string; actions: Action[] }) {
  return (
    <>
      <Shortfall actions={actions} />
      <ol aria-label="Actions" className="divide-y rounded-md border">
        {actions.map((action) => {
          const [state, tone] =
            action.state === "void"
              ? (["Not done", "warn"] as const)
              : progressOf({ state: "approved" }, action);
          return (
            <li key={action.id} className="space-y-1.5 px-3 py-2">
              <div className="flex items-baseline justify-between gap-3">
                <p className="font-medium">{action.label}</p>
                <Badge tone={tone}>{state}</Badge>
              </div>
              {!needsAPerson(action) && <ActionOutcome ticketId={ticketId} action={action} />}
            </li>
          );
        })}
      </ol>
    </>
  );
}
