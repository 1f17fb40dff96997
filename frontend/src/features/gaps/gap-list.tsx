import { Link } from "react-router";

import { RevealedText } from "@/components/revealed-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";
import type { Schemas } from "@/lib/api/types";
import { formatDate, plural } from "@/lib/format";

import { useGaps } from "./api";

const OTHER_WORDINGS = 2;

function Row({ gap }: { gap: Schemas["Gap"] }) {
  const others = new Set(gap.tickets.map(({ question }) => question).filter((each) => each !== gap.question));
  return (
    <li className="grid gap-x-3 gap-y-1 border-t px-4 py-2.5 sm:grid-cols-[1fr_auto]">
      <div className="min-w-0 space-y-0.5">
        <Link dir="auto" className="link font-medium wrap-anywhere" to={`/gaps/${gap.id}`}>
          <RevealedText text={gap.question} />
        </Link>
        {[...others].slice(0, OTHER_WORDINGS).map((wording) => (
          <p key={wording} dir="auto" className="truncate text-muted">
            <RevealedText text={wording} />
          </p>
        ))}
        {gap.near_articles[0] && (
          <p className="text-xs wrap-anywhere">
            <Badge tone="warn">Check first</Badge> “{gap.near_articles[0].title}” may already answer this.
          </p>
        )}
      </div>
      <div className="flex items-center gap-2 self-start text-xs text-muted sm:flex-row-reverse">
        <Badge tone={gap.count > 1 ? "accent" : "neutral"}>{plural(gap.count, "ticket")}</Badge>
        Last asked {formatDate(gap.last_asked_at)}
      </div>
    </li>
  );
}

export function GapList() {
  const query = useGaps();
  const isCatchingUp = query.data?.pages[0]?.is_current === false;
  return (
    <Card
      title="Questions that the agent could not answer"
      aside={
        <span role="status">{isCatchingUp ? "Still working through the newest" : "Commonest first"}</span>
      }
      flush
    >
      <Loaded query={query}>
        {({ pages }) => {
          // A gap can move from one page to the next between two requests.
          const gaps = [...new Map(pages.flatMap(({ items }) => items).map((gap) => [gap.id, gap])).values()];
          return gaps.length === 0 ? (
            <Empty title={isCatchingUp ? "No gaps so far" : "No gaps"}>
              A question shows here when it goes to a person for want of an article.
            </Empty>
          ) : (
            <ol aria-label="Gaps">
              {gaps.map((gap) => (
                <Row key={gap.id} gap={gap} />
              ))}
            </ol>
          );
        }}
      </Loaded>
      {query.hasNextPage && (
        <div className="border-t p-2 text-center">
          <Button disabled={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
            Show more
          </Button>
        </div>
      )}
    </Card>
  );
}
