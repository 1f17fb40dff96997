import { LoaderCircle, Pause } from "lucide-react";

import { Card } from "@/components/ui/card";
import type { Evidence } from "@/lib/api/types";

import { holdOn } from "../hold";
import { StepList } from "./step-list";

export function WorkingCard({ evidence }: { evidence: Evidence }) {
  const isHeld = holdOn(evidence) !== null;
  return (
    <Card
      title={isHeld ? "The agent is paused" : "The agent is working"}
      aside={isHeld ? <Pause /> : <LoaderCircle className="motion-safe:animate-spin" />}
    >
      <div aria-live="polite">
        <StepList steps={evidence.steps} />
      </div>
    </Card>
  );
}
