import { ListChecks } from "lucide-react";
import { useState } from "react";

import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { useAllDrafts } from "@/hooks/use-draft";
import { draftsOf } from "@/lib/drafts";

import { type Proposed, useBatch } from "./api";
import { BatchReview } from "./batch-review";

export function BatchOffer() {
  const drafts = [...useAllDrafts().keys()];
  // A batch would approve the whole amount of a proposal that the person has begun to lower or deny.
  const offered = (useBatch().data ?? []).filter(
    ({ id }) => !drafts.some((name) => name.startsWith(draftsOf(id))),
  );
  // A copy, so that a ticket which arrives during the review is never approved unseen.
  const [reviewed, setReviewed] = useState<Proposed[] | null>(null);
  const close = () => setReviewed(null);
  return (
    <>
      {offered.length > 0 && (
        <Button aria-haspopup="dialog" onClick={() => setReviewed(offered)}>
          <ListChecks /> Review {offered.length} as a batch
        </Button>
      )}
      {reviewed && (
        <Dialog title="Approve as a batch" onClose={close}>
          <BatchReview tickets={reviewed} onDone={close} />
        </Dialog>
      )}
    </>
  );
}
