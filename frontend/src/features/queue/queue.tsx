import { useEffect, useEffectEvent } from "react";
import { Link } from "react-router";

import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";
import { useUrlFilters } from "@/hooks/use-url-filters";
import { useKinds } from "@/lib/api/kinds";
import { useSession } from "@/lib/api/session";

import { usePrefetchAfter, useTicketPage } from "./api";
import { TicketList } from "./ticket-list";
import { FILTERS, queryOf, tabOf } from "./view";

function NoTickets({ params }: { params: URLSearchParams }) {
  const tab = tabOf(params);
  if (!FILTERS.some((name) => params.has(name))) {
    return <Empty title={tab.empty}>Tickets appear here as they arrive.</Empty>;
  }
  const q = params.get("q");
  return (
    <Empty title="No ticket here matches">
      <Link className="link" to={`/?tab=${tab.id}`}>
        Clear the filters
      </Link>
      {q && tab.id !== "all" && (
        <>
          {" "}
          or{" "}
          <Link className="link" to={`/?${new URLSearchParams({ tab: "all", q })}`}>
            search all tickets
          </Link>
        </>
      )}
    </Empty>
  );
}

/** One page at a time, so that a live update costs the same however long the queue is. */
export function Queue() {
  const [params, change] = useUrlFilters();
  const query = queryOf(params, useSession().id, useKinds());
  const page = useTicketPage(query, { after: params.get("after"), before: params.get("before") });
  const isLaterPage = params.has("after") || params.has("before");
  usePrefetchAfter(query, page.data?.hasNext ? page.data.tickets.at(-1)?.number : undefined);

  // A later page empties as its tickets are decided, while the earlier ones still hold some.
  const hasEmptied = isLaterPage && page.data?.tickets.length === 0 && !page.isFetching;
  const turnToFirstPage = useEffectEvent(() => change({}, { replace: true }));
  useEffect(() => {
    if (hasEmptied) turnToFirstPage();
  }, [hasEmptied]);

  return (
    <Loaded query={page}>
      {({ tickets, hasPrevious, hasNext }) => (
        <div
          aria-busy={page.isPlaceholderData}
          className="space-y-3 transition-opacity aria-busy:opacity-60 aria-busy:delay-200"
        >
          {tickets.length > 0 ? (
            <TicketList tickets={tickets} search={params.toString()} />
          ) : (
            !page.isPlaceholderData && !isLaterPage && <NoTickets params={params} />
          )}
          {tickets.length > 0 && (hasPrevious || hasNext) && (
            <nav aria-label="Pages" className="flex justify-end gap-2">
              <Button
                hotkey="["
                disabled={!hasPrevious}
                onClick={() => change({ before: String(tickets[0]?.number) })}
              >
                Previous page
              </Button>
              <Button
                hotkey="]"
                disabled={!hasNext}
                onClick={() => change({ after: String(tickets.at(-1)?.number) })}
              >
                Next page
              </Button>
            </nav>
          )}
        </div>
      )}
    </Loaded>
  );
}
