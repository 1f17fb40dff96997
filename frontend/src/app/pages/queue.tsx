import { Page } from "@/components/ui/page";
import { BatchOffer } from "@/features/batch/batch-offer";
import { MailNotice } from "@/features/mail/mail-notice";
import { Queue } from "@/features/queue/queue";
import { QueueFilters } from "@/features/queue/queue-filters";
import { QueueTabs } from "@/features/queue/queue-tabs";

export function QueuePage() {
  return (
    <Page title="Queue" actions={<BatchOffer />}>
      <MailNotice />
      <QueueTabs />
      <QueueFilters />
      <Queue />
    </Page>
  );
}
