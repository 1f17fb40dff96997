import { useQuery } from "@tanstack/react-query";

import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import { Loaded } from "@/components/ui/loaded";
import { Markdown } from "@/components/ui/markdown";
import { Notice } from "@/components/ui/notice";
import { companyQuery } from "@/lib/api/company";
import type { Schemas } from "@/lib/api/types";

function ArticleText({ source }: { source: string }) {
  return (
    <Loaded query={useQuery(companyQuery)}>
      {({ docs }) => (
        <div className="rounded-md bg-subtle p-3">
          <Markdown source={docs.find((doc) => doc.source === source)?.body.replace(/^\s*# .*/, "") ?? ""} />
        </div>
      )}
    </Loaded>
  );
}

/** Articles that the agent found for a gap's tickets, and was not sure enough to quote. */
export function NearArticlesCard({ gap, mayWrite }: { gap: Schemas["Gap"]; mayWrite: boolean }) {
  const [newest] = gap.tickets;
  if (gap.near_articles.length === 0 || !newest) return null;
  return (
    <Card title="An article may already answer this">
      <Notice tone="warn">
        The agent hands a question over when it is unsure, even if an article has the answer. If one of these
        does, it needs a lesson or a clearer heading, not a second article.
      </Notice>
      {gap.near_articles.map(({ source, title }) => (
        <Fold key={source} summary={<span className="font-medium text-ink">{title}</span>}>
          <ArticleText source={source} />
          {mayWrite && (
            <div className="flex flex-wrap gap-2">
              <ButtonLink to={`/policy/lessons/new/${newest.id}?${new URLSearchParams({ article: source })}`}>
                Teach the agent to use it
              </ButtonLink>
              <ButtonLink to={`/policy?${new URLSearchParams({ doc: source })}`}>Open the article</ButtonLink>
            </div>
          )}
        </Fold>
      ))}
    </Card>
  );
}
