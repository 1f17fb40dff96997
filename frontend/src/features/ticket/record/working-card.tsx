import { LoaderCircle } from "lucide-react";

import { Card } from "@/components/ui/card";
import type { Schemas } from "@/lib/api/types";

import { StepList } from "./step-list";

export function WorkingCard({ steps }: { steps: Schemas["Step"][] }) {
  return (
    <Card title="The agent is working" aside={<LoaderCircle className="motion-safe:animate-spin" />}>
      <div aria-live="polite">
        <StepList steps={steps} />
      </div>
    </Card>
  );
}
