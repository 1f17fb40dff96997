import { X } from "lucide-react";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import type { Evidence } from "@/lib/api/types";

import { ReplyForm } from "./reply-form";
import { useReplying } from "./replying";

export function ReplyCard({ evidence }: { evidence: Evidence }) {
  const { isOpen, close } = useReplying();
  if (!isOpen) return null;
  return (
    // On a wide screen it stays in view while a long conversation is scrolled.
    <div
      role="presentation"
      className="top-3 max-lg:[&>section]:scroll-mt-14 lg:sticky lg:max-h-[calc(100dvh-1.5rem)] lg:overflow-y-auto"
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <Card
        title="Reply to the customer"
        aside={
          <Button
            variant="quiet"
            aria-label="Close, and keep the text"
            className="-my-1 -mr-2"
            onClick={close}
          >
            <X />
          </Button>
        }
      >
        <ReplyForm evidence={evidence} />
      </Card>
    </div>
  );
}
