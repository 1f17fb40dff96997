import { Send } from "lucide-react";

import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { useArmed } from "@/hooks/use-armed";
import type { Evidence } from "@/lib/api/types";

import { useSendDraft } from "../api";
import { describeRecipient } from "../recipient";

export function SendDraftButton({ evidence }: { evidence: Evidence }) {
  const send = useSendDraft(evidence.ticket.id);
  const isArmed = useArmed();
  const permission = evidence.permissions.reply;
  if (!permission?.allowed) return <p className="text-xs text-muted">{permission?.why_not}</p>;
  return (
    <>
      <div className="flex items-center gap-2">
        <Button
          variant="primary"
          disabled={!isArmed || send.isPending}
          onClick={() => send.mutate(undefined)}
        >
          <Send /> Send
        </Button>
        <span className="min-w-0 text-xs text-muted">to {describeRecipient("requester", evidence)}</span>
      </div>
      <ErrorNotice error={send.error} />
    </>
  );
}
