import { Notice } from "@/components/ui/notice";
import { soleAmount } from "@/lib/actions";
import type { Preview, Schemas, Terms } from "@/lib/api/types";

import { ActionSteps, Reasons } from "./action-steps";
import { LeftOpen } from "./left-open";
import { ReviseButtons } from "./revise-buttons";

interface Props {
  proposal: Schemas["ProposalView"];
  preview: Preview;
  mayRevise: boolean;
  isLocked: boolean;
}

/** The actions, their arithmetic and the warnings, all in the server's words. */
export function ProposalTerms({ proposal, preview, mayRevise, isLocked }: Props) {
  const said = [...proposal.warnings, ...preview.steps.flatMap(({ reasons }) => reasons)];
  const unsaid = proposal.reasons.filter((reason) => !said.includes(reason));
  const isOne = preview.steps.length === 1;
  const steps = preview.steps.map((step) =>
    isOne ? { ...step, reasons: [...unsaid, ...step.reasons] } : step,
  );
  const warnings = [...new Set([...proposal.warnings, ...preview.warnings])];
  const proposed = soleAmount(proposal.proposed_actions);
  const isAsProposed = ({ actions }: { actions: Terms[] }) =>
    soleAmount(actions)?.amount === proposed?.amount;
  // The summary names the amount that was proposed, which an approver may have lowered since.
  const summarySaysMore =
    isAsProposed(proposal) &&
    !proposal.summary.startsWith(proposal.label) &&
    !proposal.reasons.includes(proposal.summary);
  return (
    <>
      {steps.length > 0 ? (
        <ActionSteps
          steps={steps}
          prominent
          buttonsFor={(step, place) =>
            mayRevise && <ReviseButtons opened={preview} step={step} place={place} disabled={isLocked} />
          }
        />
      ) : (
        <p className="text-lg leading-snug font-semibold tracking-tight">{preview.label}</p>
      )}
      {proposed && !isAsProposed(preview) && (
        <p className="text-warn">
          Lowered from {proposed.amount} {proposed.currency}.
        </p>
      )}
      {summarySaysMore && <p className="text-muted">{proposal.summary}</p>}
      {!isOne && <Reasons reasons={unsaid} />}
      <LeftOpen proposal={proposal} />
      {proposal.override_reason && (
        <Notice tone="warn">Overrides the policy: {proposal.override_reason}</Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
    </>
  );
}
