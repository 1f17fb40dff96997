import { Time } from "@/components/ui/time";
import type { Schemas } from "@/lib/api/types";

export function Approvals({ approvals }: { approvals: Schemas["ApprovalView"][] }) {
  return approvals.map((approval, index) => (
    <div key={index}>
      <p className="text-muted">
        {approval.decision === "approve" ? "Approved" : "Denied"} {approval.edited && "with edits "}by{" "}
        {approval.person} · <Time at={approval.created_at} />
      </p>
      {approval.note && <p className="mt-1 border-l-2 pl-2 whitespace-pre-wrap">{approval.note}</p>}
    </div>
  ));
}
