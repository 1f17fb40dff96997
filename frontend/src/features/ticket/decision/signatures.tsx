import { Notice } from "@/components/ui/notice";
import { soleAmount } from "@/lib/actions";
import type { Preview, Schemas } from "@/lib/api/types";

export function Signatures({
  preview,
  approvals,
}: {
  preview: Preview;
  approvals: Schemas["ApprovalView"][];
}) {
  if (preview.approvers_needed < 2) return null;
  const currency = soleAmount(preview.actions)?.currency;
  return (
    <Notice tone="accent" role="status">
      {preview.approvers_so_far} of {preview.approvers_needed} approvals.{" "}
      {approvals.length === 0 && "This amount needs two different people."}
      {approvals
        .map(({ person, amount }) =>
          currency ? `${person} approved ${amount} ${currency}.` : `${person} approved.`,
        )
        .join(" ")}
    </Notice>
  );
}
