import { ArrowRight } from "lucide-react";

import { Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { soleAmount } from "@/lib/actions";
import type { Preview, Schemas, Terms } from "@/lib/api/types";
import { formatPrice, humanise } from "@/lib/format";

type Standing = Schemas["StandingView"];

const ASPECTS: [name: string, read: (standing: Standing) => string][] = [
  ["Plan", ({ plan }) => humanise(plan)],
  ["Status", ({ status }) => humanise(status)],
  ["Each month", formatPrice],
];

function Change({ from, to }: { from: string; to: string }) {
  if (from === to) return from;
  return (
    <span className="inline-flex items-center gap-1.5">
      <span className="text-muted">{from}</span>
      <ArrowRight role="img" aria-label="becomes" className="size-3.5 text-muted" />
      <span className="font-semibold">{to}</span>
    </span>
  );
}

/** The action, its arithmetic and its warnings, all in the server's words. */
export function ProposalTerms({
  proposal,
  preview,
}: {
  proposal: Schemas["ProposalView"];
  preview: Preview;
}) {
  const { before, after } = preview;
  const arithmetic = proposal.reasons.filter((reason) => !proposal.warnings.includes(reason));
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
      <div>
        <div className="text-lg leading-snug font-semibold tracking-tight">
          {preview.actions.length > 1 ? (
            <ol aria-label="Actions" className="list-decimal pl-6">
              {preview.actions.map(({ target, label }) => (
                <li key={target}>{label}</li>
              ))}
            </ol>
          ) : (
            <p>{preview.label}</p>
          )}
        </div>
        {proposed && !isAsProposed(preview) && (
          <p className="text-warn">
            Lowered from {proposed.amount} {proposed.currency}.
          </p>
        )}
        {summarySaysMore && <p className="mt-0.5 text-muted">{proposal.summary}</p>}
      </div>
      {arithmetic.length > 0 && (
        <ul aria-label="Reasons" className="list-disc space-y-1 pl-4 marker:text-edge">
          {arithmetic.map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
        </ul>
      )}
      {before && after && (
        <div className="rounded-md border px-3 py-2">
          <Facts
            rows={ASPECTS.map(([name, read]) => [
              name,
              <Change key={name} from={read(before)} to={read(after)} />,
            ])}
          />
        </div>
      )}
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
