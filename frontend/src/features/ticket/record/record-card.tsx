import { Link } from "react-router";

import { Card } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import type { Evidence } from "@/lib/api/types";
import { plural } from "@/lib/format";

import { HistoryEntry } from "./history-entry";
import { StepList } from "./step-list";

export function RecordCard({ evidence: { ticket, steps, history } }: { evidence: Evidence }) {
  const earlier = history.filter(({ proposal }) => proposal.id !== ticket.proposal?.id);
  const cost = Number(ticket.cost_usd) > 0 ? `, model cost ${ticket.cost_usd} USD` : "";
  return (
    <Card
      title="Record"
      aside={
        <Link className="link" to={`/audit?ticket=${ticket.id}`}>
          Audit entries
        </Link>
      }
    >
      {earlier.length > 0 && (
        <Fold summary={plural(earlier.length, "earlier proposal")}>
          {earlier.map((item) => (
            <HistoryEntry key={item.proposal.id} ticketId={ticket.id} item={item} />
          ))}
        </Fold>
      )}
      <Fold summary={plural(steps.length, "step") + cost}>
        <StepList steps={steps} />
      </Fold>
    </Card>
  );
}
