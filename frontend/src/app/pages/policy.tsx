import { useQuery } from "@tanstack/react-query";

import { ButtonLink } from "@/components/ui/button";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { Handbook } from "@/features/policy/handbook";
import { PendingEdits } from "@/features/policy/pending-edits";
import { companyQuery } from "@/lib/api/company";
import { useIsAtLeast } from "@/lib/api/session";

export default function PolicyPage() {
  const query = useQuery(companyQuery);
  const mayEdit = useIsAtLeast("lead");
  return (
    <Page
      title="Policy and docs"
      actions={
        <>
          {query.data && (
            <span className="text-muted">Version {query.data.policy_version}, as the agent sees it</span>
          )}
          <ButtonLink to="/policy/lessons">Lessons</ButtonLink>
          <ButtonLink to="/policy/history">History</ButtonLink>
          {mayEdit && <ButtonLink to="/policy/article">New article</ButtonLink>}
        </>
      }
    >
      <PendingEdits />
      <Loaded query={query}>{(company) => <Handbook company={company} />}</Loaded>
    </Page>
  );
}
