import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Notice } from "@/components/ui/notice";
import { useCountdown } from "@/hooks/use-countdown";
import { briefTerms, kindTitle } from "@/lib/actions";
import { type Kind, useKinds } from "@/lib/api/kinds";
import type { Evidence, Preview, Schemas } from "@/lib/api/types";
import { formatMoney } from "@/lib/format";

import { useDecide } from "../api";
import { TicketDialogButton } from "../dialogs";
import { WrittenSince } from "../thread/written-since";
import { Acknowledgement, useAcknowledgement } from "./acknowledgement";
import { ApproveButton } from "./approve-button";
import { Consequence } from "./consequence";
import { DenyForm } from "./deny-form";
import { ProposeButton } from "./propose-button";
import { ReplyFigure } from "./reply-figure";
import { Signatures } from "./signatures";
import type { Editing, Edits } from "./use-edits";

function approveLabel({ action, actions, amount, currency }: Preview, kinds: Kind[], isShadow: boolean) {
  if (isShadow) return "Approve for comparison only";
  if (action === "resolve") return "Approve and send the answer";
  if (actions.length > 1) return `Approve ${actions.length} actions`;
  const label = `Approve ${kindTitle(kinds, action).toLowerCase()}`;
  return amount && currency ? `${label} of ${formatMoney(amount, currency)}` : label;
}

interface Props {
  evidence: Evidence;
  proposed: Preview;
  approvals: Schemas["ApprovalView"][];
  edits: Editing;
  isLocked: boolean;
  onEdit: (field?: keyof Edits) => void;
}

/** The reply that would go, and the buttons. */
export function Decision({ evidence, proposed, approvals, edits, isLocked, onEdit }: Props) {
  const { ticket, permissions } = evidence;
  // Not the terms of an edit's preview, which may be newer than what the person read.
  const { proposal_id, terms } = proposed;
  const preview = edits.preview ?? proposed;
  const decide = useDecide(ticket.id, edits.isLeftOver ? undefined : edits.discard);
  const isHeld = useCountdown(decide.error?.retryAt) > 0 || isLocked;
  const acknowledgement = useAcknowledgement(evidence);
  const kinds = useKinds();
  const mayDecide = permissions.deny?.allowed;

  return (
    <>
      <ReplyFigure
        evidence={evidence}
        to={preview.to}
        text={preview.letter}
        aside={
          mayDecide && (
            <Button variant="quiet" hotkey="r" className="-my-1.5 -mr-2.5" onClick={() => onEdit("reply")}>
              Rewrite
            </Button>
          )
        }
      />
      <WrittenSince evidence={evidence}>{mayDecide && <Acknowledgement {...acknowledgement} />}</WrittenSince>
      <Signatures preview={preview} approvals={approvals} />
      {preview.approve.why_not && <Notice>{preview.approve.why_not}</Notice>}
      <ErrorNotice error={edits.error ?? decide.error} />
      <div className="space-y-2">
        <Consequence ticket={ticket} preview={preview} />
        {preview.actions.length > 1 && (
          <p className="font-semibold">
            {preview.actions
              .map((terms) => `${kindTitle(kinds, terms.action)} ${briefTerms(terms) ?? ""}`)
              .join(" + ")}
          </p>
        )}
        <ApproveButton
          label={approveLabel(preview, kinds, ticket.shadow)}
          disabled={isHeld || !acknowledgement.isGiven || !edits.isCurrent || !preview.approve.allowed}
          onApprove={() =>
            decide.mutate({ proposal_id, decision: "approve", terms, ...edits.changes, meant: edits.meant })
          }
        />
        {mayDecide && (
          <div className="flex flex-wrap gap-2 *:grow">
            <Button hotkey="e" onClick={() => onEdit()}>
              Edit
            </Button>
            {edits.basis && !edits.isLeftOver && <Button onClick={edits.discard}>Discard edits</Button>}
            <TicketDialogButton label="Deny" hotkey="d" title="Deny the proposal" disabled={isHeld}>
              {(now, close) => <DenyForm evidence={now} opened={proposed} onDone={close} />}
            </TicketDialogButton>
            <ProposeButton label="Replace" evidence={evidence} disabled={isHeld} />
          </div>
        )}
      </div>
    </>
  );
}
