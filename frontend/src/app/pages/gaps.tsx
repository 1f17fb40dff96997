import { Page } from "@/components/ui/page";
import { GapList } from "@/features/gaps/gap-list";

export default function GapsPage() {
  return (
    <Page title="Gaps">
      <GapList />
    </Page>
  );
}
