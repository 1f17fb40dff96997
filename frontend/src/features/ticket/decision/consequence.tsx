import { useQuery } from "@tanstack/react-query";

import { LocalLedgerNotice } from "@/components/local-ledger-notice";
import { Notice } from "@/components/ui/notice";
import { companyQuery, statusQuery } from "@/lib/api/company";
import type { ActionKind, Ticket } from "@/lib/api/types";
import { ACTION_NAMES, EXECUTOR_NAMES } from "@/lib/labels";

function Executor({ action }: { action: Exclude<ActionKind, "resolve" | "escalate"> }) {
  const policy = useQuery({ ...companyQuery, staleTime: 60_000 }).data?.policy;
  // A credit is taken back by whichever executor gave it.
  if (!policy || action === "credit_reversal") return null;
  const executor = policy.executors?.[action] ?? "manual";
  return (
    <p className="text-muted">
      {executor === "manual"
        ? "Once approved, it is a task for a person to do by hand."
        : `Once approved, it is carried out by ${EXECUTOR_NAMES[executor]}.`}
    </p>
  );
}

/** What approving will really do, said right above the button. */
export function Consequence({ ticket, action }: { ticket: Ticket; action: ActionKind }) {
  const status = useQuery(statusQuery).data;
  if (ticket.shadow) {
    return (
      <Notice tone="accent">
        <strong className="font-semibold">Shadow ticket.</strong> Approving sends nothing and does nothing. It
        only records that you agree.
      </Notice>
    );
  }
  if (action === "escalate") return null;
  const shadowHoldsIt = status?.shadow && (
    <Notice tone="warn">
      This ticket is from before shadow mode, so approving it is real. Its action and its mail wait until the
      mode ends.
    </Notice>
  );
  if (action === "resolve") {
    return (
      <>
        {shadowHoldsIt}
        <p className="text-muted">
          {status?.review && "In review mode, every reply waits for a person. "}Approving sends this one, and
          changes nothing on the account.
        </p>
      </>
    );
  }
  return (
    <>
      {shadowHoldsIt}
      <LocalLedgerNotice />
      {status?.local_ledger === false && <Executor action={action} />}
      {!ticket.proposal?.reversible && (
        <p className="font-medium">A {ACTION_NAMES[action].toLowerCase()} cannot be taken back.</p>
      )}
    </>
  );
}
