import { useQuery } from "@tanstack/react-query";

import { LocalLedgerNotice } from "@/components/local-ledger-notice";
import { Notice } from "@/components/ui/notice";
import { cannotBeTakenBack } from "@/lib/actions";
import { statusQuery } from "@/lib/api/company";
import { useKinds } from "@/lib/api/kinds";
import type { Preview, Step, Ticket } from "@/lib/api/types";
import { EXECUTOR_NAMES } from "@/lib/labels";

function Executors({ steps }: { steps: Step[] }) {
  return steps.map(({ target, executor }, place) => {
    if (!executor || executor === "ledger") return null;
    const it = steps.length > 1 ? `action ${place + 1}` : "it";
    return (
      <p key={target} className="text-muted">
        {executor === "manual"
          ? `Once approved, ${it} is a task for a person to do by hand.`
          : `Once approved, ${it} is carried out by ${EXECUTOR_NAMES[executor]}.`}
      </p>
    );
  });
}

/** What approving will really do, said right above the button. */
export function Consequence({ ticket, preview }: { ticket: Ticket; preview: Preview }) {
  const { action, actions, steps } = preview;
  const irreversible = cannotBeTakenBack(useKinds(), actions);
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
      {steps.some(({ executor }) => !executor || executor === "ledger") && <LocalLedgerNotice />}
      <Executors steps={steps} />
      {irreversible && <p className="font-medium">{irreversible}</p>}
    </>
  );
}
