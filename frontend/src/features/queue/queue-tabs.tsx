import { Link, useSearchParams } from "react-router";

import { cx } from "@/lib/cx";

import { useCounts } from "./api";
import { countOf, FILTERS, type Tab, tabOf, TABS } from "./view";

// On a phone the tabs scroll sideways, and a link may open on one that is out of sight.
const bringIntoView = (tab: HTMLElement | null) =>
  tab?.scrollIntoView({ block: "nearest", inline: "center" });

export function QueueTabs() {
  const [params] = useSearchParams();
  const counts = useCounts().data;
  const filters = [...params].filter(([name]) => FILTERS.includes(name));
  const linkTo = (tab: Tab) => `/?${new URLSearchParams([["tab", tab.id], ...filters])}`;

  return (
    <nav aria-label="Queues" className="flex gap-5 overflow-x-auto border-b">
      {TABS.map((tab) => {
        const isCurrent = tab === tabOf(params);
        return (
          <Link
            key={tab.id}
            ref={isCurrent ? bringIntoView : undefined}
            to={linkTo(tab)}
            aria-current={isCurrent && "page"}
            className={cx(
              "flex items-baseline gap-1.5 border-b-2 py-2 font-medium whitespace-nowrap -outline-offset-2",
              isCurrent ? "border-accent" : "border-transparent text-muted hover:text-ink",
            )}
          >
            {tab.name}{" "}
            <span className="min-w-2 text-xs font-normal text-muted tabular-nums">
              {counts && countOf(tab, counts).toLocaleString()}
            </span>
          </Link>
        );
      })}
    </nav>
  );
}
