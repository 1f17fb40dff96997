import { useQuery } from "@tanstack/react-query";

import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { Handbook } from "@/features/policy/handbook";
import { companyQuery } from "@/lib/api/company";

export default function PolicyPage() {
  const query = useQuery(companyQuery);
  return (
    <Page
      title="Policy and docs"
      actions={
        query.data && (
          <span className="text-muted">Version {query.data.policy_version}, as the agent sees it</span>
        )
      }
    >
      <Loaded query={query}>{(company) => <Handbook company={company} />}</Loaded>
    </Page>
  );
}
