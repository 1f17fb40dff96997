import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { Select } from "@/components/ui/select";
import { paymentsAddress, useInsights } from "@/features/insights/api";
import { Charts } from "@/features/insights/charts";
import { Headlines } from "@/features/insights/headlines";
import { Topics } from "@/features/insights/topics";
import { useUrlFilters } from "@/hooks/use-url-filters";

const PERIODS = ["7", "30", "90"];

export default function InsightsPage() {
  const [params, change] = useUrlFilters();
  const days = PERIODS.find((period) => period === params.get("days")) ?? "30";
  const query = useInsights(Number(days));
  return (
    <Page
      title="Insights"
      actions={
        <>
          <a className="link mr-1 py-1.5" href={paymentsAddress(Number(days))} download>
            Export payments
          </a>
          <Select
            label="Period"
            value={days}
            options={PERIODS.map((period) => [period, `Last ${period} days`])}
            onChange={(period) => change({ days: period })}
          />
        </>
      }
    >
      <Loaded query={query}>
        {(insights) => (
          <>
            <Headlines insights={insights} />
            <Charts insights={insights} />
            <Topics insights={insights} />
          </>
        )}
      </Loaded>
      <p className="text-xs text-muted">Days are counted in UTC.</p>
    </Page>
  );
}
