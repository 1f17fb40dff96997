import { Page } from "@/components/ui/page";
import { ExecutionCard } from "@/features/guard/execution-card";
import { TrustCard } from "@/features/guard/trust-card";
import { WorkersCard } from "@/features/guard/workers-card";
import { ConnectionsCard } from "@/features/modes/connections-card";
import { ModesCard } from "@/features/modes/modes-card";
import { PendingEdits } from "@/features/policy/pending-edits";
import { PolicyChangeCard } from "@/features/policy/policy-change-card";

export default function GuardPage() {
  return (
    <Page title="Guard">
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-[minmax(20rem,1fr)_minmax(0,2fr)] lg:grid-rows-[auto_1fr]">
        <div className="space-y-3">
          <ExecutionCard />
          <ModesCard />
          <ConnectionsCard />
        </div>
        <div className="space-y-3 lg:row-span-2">
          <PendingEdits />
          <PolicyChangeCard />
          <TrustCard />
        </div>
        <WorkersCard />
      </div>
    </Page>
  );
}
