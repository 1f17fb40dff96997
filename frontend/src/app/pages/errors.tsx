import { Link } from "react-router";

import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";

export function NotFoundPage() {
  return (
    <Page title="Not found">
      <Empty title="There is no page at this address">
        <Link className="link" to="/">
          Go to the queue
        </Link>
      </Empty>
    </Page>
  );
}

export function CrashPage() {
  return (
    <main>
      <Page title="This page could not be shown">
        <Empty title="The connection may be down, or the console may have been updated">
          <button type="button" className="link" onClick={() => location.reload()}>
            Reload
          </button>
        </Empty>
      </Page>
    </main>
  );
}
