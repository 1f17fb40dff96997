import { useParams } from "react-router";

import { ButtonLink } from "@/components/ui/button";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { useGap } from "@/features/gaps/api";
import { AskingCard } from "@/features/gaps/asking-card";
import { DismissButton } from "@/features/gaps/dismiss-button";
import { NearArticlesCard } from "@/features/gaps/near-articles-card";
import { RepliesCard } from "@/features/gaps/replies-card";
import { TrialCard } from "@/features/gaps/trial-card";
import { ArticleEditor } from "@/features/policy/article-editor";
import { useIsAtLeast } from "@/lib/api/session";

export default function GapPage() {
  const query = useGap(Number(useParams().id));
  const mayWrite = useIsAtLeast("lead");
  return (
    <Page
      title={mayWrite ? "Fill a gap" : "A gap in the articles"}
      actions={
        <>
          {mayWrite && query.data && <DismissButton gapId={query.data.id} />}
          <ButtonLink to="/gaps">Back to the gaps</ButtonLink>
        </>
      }
    >
      {query.data && <NearArticlesCard gap={query.data} mayWrite={mayWrite} />}
      <Loaded query={query}>
        {(gap) =>
          mayWrite ? (
            <ArticleEditor
              initial={{ title: gap.title, body: gap.replies[0]?.text, public: true }}
              draftName={`gap-${gap.id}`}
              aside={(draft) => (
                <>
                  <TrialCard gap={gap} draft={draft} />
                  <RepliesCard replies={gap.replies} />
                </>
              )}
            />
          ) : (
            <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
              <AskingCard gap={gap} />
              <RepliesCard replies={gap.replies} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
