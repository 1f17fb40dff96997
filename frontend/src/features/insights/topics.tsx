import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { TextTable } from "@/components/ui/table";
import type { Schemas } from "@/lib/api/types";
import { TOPICS } from "@/lib/topics";

import { OUTCOMES, outcomesOf } from "./decisions";
import { CAUSES } from "./labels";
import { percent, sum } from "./scale";

const MOST_TOPICS_NAMED = 3;

function TopicsCard({
  title,
  topics,
  reopens,
}: {
  title: string;
  topics: Schemas["Topic"][];
  reopens?: true;
}) {
  return (
    <Card title={title} flush>
      {topics.length === 0 ? (
        <Empty title="Nothing was decided or reopened in this period" />
      ) : (
        <TextTable
          label={`${title}, as figures`}
          columns={["Topic", ...OUTCOMES, ...(reopens ? ["Reopened"] : [])]}
          rows={topics.map((row) => [
            TOPICS[row.topic],
            ...[...outcomesOf(row), ...(reopens ? [row.reopened] : [])].map((count) =>
              count.toLocaleString(),
            ),
          ])}
        />
      )}
    </Card>
  );
}

function HandoversCard({ handovers }: { handovers: Schemas["Handovers"][] }) {
  const total = sum(handovers.map(({ count }) => count));
  return (
    <Card title="Reasons for a hand-over">
      {handovers.length === 0 ? (
        <Empty title="Nothing was handed over in this period" />
      ) : (
        <ol className="space-y-2">
          {handovers.map(({ cause, count, topics }) => (
            <li key={cause} className="grid grid-cols-[minmax(0,1fr)_auto_2.5rem] gap-x-3 tabular-nums">
              {CAUSES[cause]}
              <span className="font-medium">{count.toLocaleString()}</span>
              <span className="text-right text-muted">{percent(count, total)}</span>
              <span className="text-xs text-muted">
                {topics
                  .slice(0, MOST_TOPICS_NAMED)
                  .map((topic) => TOPICS[topic])
                  .join(" · ")}
              </span>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}

export function Topics({
  insights: { topics, shadow_topics, handovers },
}: {
  insights: Schemas["Insights"];
}) {
  return (
    <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
      <div className="space-y-3">
        <TopicsCard title="By topic" topics={topics} reopens />
        {shadow_topics.length > 0 && <TopicsCard title="By topic, in shadow mode" topics={shadow_topics} />}
      </div>
      <HandoversCard handovers={handovers} />
    </div>
  );
}
