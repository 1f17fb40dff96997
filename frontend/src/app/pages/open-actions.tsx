import { Page } from "@/components/ui/page";
import { OpenActions } from "@/features/open-actions/open-actions";

export default function OpenActionsPage() {
  return (
    <Page title="Open actions">
      <OpenActions />
    </Page>
  );
}
