import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { useBacktests } from "@/features/backtests/api";
import { BacktestList } from "@/features/backtests/backtest-list";
import { HelpdeskCard, UploadCard } from "@/features/backtests/new-backtest";

export default function BacktestsPage() {
  const query = useBacktests();
  return (
    <Page title="Backtests">
      <p className="text-muted">
        See what the agent would have done with past tickets, each as of its own date. Nothing is sent, paid
        or changed.
      </p>
      <Loaded query={query}>
        {({ items, helpdesks }) => (
          <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
            <div className="space-y-3">
              <UploadCard />
              {helpdesks.map((desk) => (
                <HelpdeskCard key={desk.name} {...desk} />
              ))}
            </div>
            <BacktestList items={items} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
