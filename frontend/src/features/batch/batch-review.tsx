import { useState } from "react";

import { LocalLedgerNotice } from "@/components/local-ledger-notice";
import { RevealedText } from "@/components/revealed-text";
import { TicketMarks } from "@/components/status-badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { useArmed } from "@/hooks/use-armed";
import { useCountdown } from "@/hooks/use-countdown";
import { briefTerms, cannotBeTakenBack, kindTitle, partsOf } from "@/lib/actions";
import { useKinds } from "@/lib/api/kinds";
import { plural } from "@/lib/format";

import { type Proposed, useApproveBatch } from "./api";
import { BatchResult } from "./batch-result";
import { totalsOf } from "./totals";

function Row({ ticket, isTicked, onToggle }: { ticket: Proposed; isTicked: boolean; onToggle: () => void }) {
  const kinds = useKinds();
  return (
    <li>
      <label className="grid grid-cols-[auto_minmax(0,1fr)_auto] gap-x-2.5 px-3 py-2">
        <input
          type="checkbox"
          className="mt-0.5 size-4 accent-brand"
          checked={isTicked}
          onChange={onToggle}
        />
        <span>
          <span className="text-xs text-muted tabular-nums">#{ticket.number}</span>{" "}
          <bdi>{ticket.customer?.name}</bdi> <TicketMarks ticket={ticket} />
          <bdi className="block truncate text-xs text-muted">
            <RevealedText text={ticket.subject || ticket.text.slice(0, 160)} />
          </bdi>
        </span>
        <span className="text-right">
          {partsOf(ticket.proposal).map((terms) => (
            <span key={terms.target} className="block">
              {kindTitle(kinds, terms.action)}
              <span className="block font-medium tabular-nums">{briefTerms(terms)}</span>
            </span>
          ))}
        </span>
        {ticket.proposal.actions.some(({ amount }) => amount === null) && (
          <span className="col-span-2 col-start-2 text-xs">{ticket.proposal.label}</span>
        )}
        {ticket.proposal.warnings.map((warning) => (
          <span key={warning} className="col-span-2 col-start-2 text-xs text-warn">
            {warning}
          </span>
        ))}
      </label>
    </li>
  );
}

/** Not a form, where Enter on a checkbox would approve the lot. */
export function BatchReview({ tickets, onDone }: { tickets: Proposed[]; onDone: () => void }) {
  const [ticked, setTicked] = useState(tickets);
  const kinds = useKinds();
  const approve = useApproveBatch();
  const isArmed = useArmed();
  const isBlocked = useCountdown(approve.error?.retryAt) > 0 || approve.isPending || !isArmed;
  if (approve.data) return <BatchResult tickets={tickets} result={approve.data} onDone={onDone} />;

  const proposals = ticked.map(({ proposal }) => proposal);
  const actions = proposals.flatMap((proposal) => proposal.actions);
  const irreversible = cannotBeTakenBack(kinds, actions);
  const toggle = (ticket: Proposed) =>
    setTicked(tickets.filter((each) => ticked.includes(each) !== (each === ticket)));
  return (
    <div className="space-y-3">
      <p className="text-muted">
        The agent has earned trust in these actions, and the guard flagged none. Untick any that you want to
        read first.
      </p>
      <ul aria-label="Proposals" className="max-h-[40dvh] divide-y overflow-y-auto rounded-md border">
        {tickets.map((ticket) => (
          <Row
            key={ticket.id}
            ticket={ticket}
            isTicked={ticked.includes(ticket)}
            onToggle={() => toggle(ticket)}
          />
        ))}
      </ul>
      <p role="status" className="flex justify-between gap-4 font-semibold">
        Total <span className="text-right tabular-nums">{totalsOf(actions).join(" + ") || "No money"}</span>
      </p>
      <LocalLedgerNotice />
      {irreversible && <p>{irreversible}</p>}
      <ErrorNotice error={approve.error} />
      <Button
        variant="primary"
        className="min-h-10! w-full"
        disabled={isBlocked || proposals.length === 0}
        onClick={() => approve.mutate(proposals.map(({ id }) => id))}
      >
        Approve {plural(proposals.length, "proposal")}
      </Button>
    </div>
  );
}
