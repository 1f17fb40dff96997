import { Page } from "@/components/ui/page";
import { SetAsideCard } from "@/features/mail/set-aside-card";
import { UndeliveredCard } from "@/features/mail/undelivered-card";

export default function MailPage() {
  return (
    <Page title="Mail">
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
        <UndeliveredCard />
        <SetAsideCard />
      </div>
    </Page>
  );
}
