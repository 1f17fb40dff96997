import { use } from "react";

import { RevealedText } from "@/components/revealed-text";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog-button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Notice } from "@/components/ui/notice";
import { useCountdown } from "@/hooks/use-countdown";
import type { Evidence, Preview } from "@/lib/api/types";
import { formatMoney } from "@/lib/format";
import { ACTION_NAMES, engineName } from "@/lib/labels";

import { useDecide, useIsChanging } from "../api";
import { GuardLayers } from "../evidence/guard-layers";
import { describeRecipient } from "../recipient";
import { LastWord } from "../thread/last-word";
import { AcceptTermsContext } from "../use-review";
import { ApproveButton } from "./approve-button";
import { Consequence } from "./consequence";
import { DenyForm } from "./deny-form";
import { ProposalEditor } from "./proposal-editor";
import { ProposalTerms } from "./proposal-terms";
import { ProposeButton } from "./propose-button";
import { Signatures } from "./signatures";
import { useEdits } from "./use-edits";

function approveLabel({ action, amount, currency }: Preview, isShadow: boolean) {
  if (isShadow) return "Approve for comparison only";
  if (action === "resolve") return "Approve and send the answer";
  const label = `Approve ${ACTION_NAMES[action].toLowerCase()}`;
  return amount && currency ? `${label} of ${formatMoney(amount, currency)}` : label;
}

interface Props {
  evidence: Evidence;
  proposed: Preview;
  /** These terms took the place of others that the person was reading. */
  hasChanged: boolean;
}

export function ProposalCard({ evidence, proposed, hasChanged }: Props) {
  const { ticket, permissions } = evidence;
  // Not the terms of an edit's preview, which may be newer than what the person read.
  const { proposal_id, terms } = proposed;
  const item = evidence.history.find(({ proposal }) => proposal.id === proposal_id);
  const accept = use(AcceptTermsContext);
  const { preview, ...edits } = useEdits(ticket.id, proposed);
  const decide = useDecide(ticket.id);
  const isChanging = useIsChanging(ticket.id);
  const isHeld = useCountdown(decide.error?.retryAt) > 0 || isChanging || hasChanged;
  if (!ticket.proposal) return null;

  return (
    <Card title="Proposal" aside={`By ${item?.author ?? `the ${engineName(ticket.engine ?? "builtin")}`}`}>
      {hasChanged && !isChanging && (
        <Notice tone="warn" role="alert">
          <p className="mb-2">The proposal changed while you had it open. Read it again before you decide.</p>
          <Button className="text-ink" onClick={() => accept(ticket)}>
            I have read the new proposal
          </Button>
        </Notice>
      )}
      <LastWord evidence={evidence} />
      <ProposalTerms proposal={ticket.proposal} preview={preview} />
      <GuardLayers reports={ticket.proposal.guard} />
      {edits.typed && (
        <ProposalEditor
          typed={edits.typed}
          proposed={proposed}
          draft={preview.draft}
          onChange={edits.setTyped}
        />
      )}
      <figure className="rounded-md border bg-page px-3 py-2">
        <figcaption className="mb-1.5 text-xs text-muted">
          {ticket.shadow ? "Would reply" : "Reply"} to {describeRecipient(preview.to, evidence)}
        </figcaption>
        <p dir="auto" className="whitespace-pre-wrap">
          <RevealedText text={`${preview.draft}\n\n${preview.outcome}`.trim()} />
        </p>
      </figure>
      <Signatures preview={preview} approvals={item?.approvals ?? []} />
      {preview.approve.why_not && <Notice>{preview.approve.why_not}</Notice>}
      <ErrorNotice error={edits.error ?? decide.error} />
      <div className="space-y-2">
        <Consequence ticket={ticket} action={preview.action} />
        <ApproveButton
          label={approveLabel(preview, ticket.shadow)}
          disabled={isHeld || !edits.isCurrent || !preview.approve.allowed}
          onApprove={() => decide.mutate({ proposal_id, decision: "approve", terms, ...edits.changes })}
        />
        {permissions.deny?.allowed && (
          <div className="flex flex-wrap gap-2 *:grow">
            {edits.typed ? (
              <Button onClick={() => edits.setTyped(null)}>Discard edits</Button>
            ) : (
              <Button hotkey="e" disabled={isHeld} onClick={() => edits.setTyped({})}>
                Edit
              </Button>
            )}
            <DialogButton label="Deny" hotkey="d" title="Deny the proposal" disabled={isHeld}>
              {() => <DenyForm ticket={ticket} preview={proposed} />}
            </DialogButton>
            <ProposeButton label="Replace" evidence={evidence} disabled={isHeld} />
          </div>
        )}
      </div>
    </Card>
  );
}
