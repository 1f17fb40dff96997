import { Page } from "@/components/ui/page";
import { Queue } from "@/features/queue/queue";
import { QueueFilters } from "@/features/queue/queue-filters";
import { QueueTabs } from "@/features/queue/queue-tabs";

export function QueuePage() {
  return (
    <Page title="Queue">
      <QueueTabs />
      <QueueFilters />
      <Queue />
    </Page>
  );
}
