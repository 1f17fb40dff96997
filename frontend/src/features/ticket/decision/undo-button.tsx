import { Undo2 } from "lucide-react";

import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { useCountdown } from "@/hooks/use-countdown";

import { useUndo } from "../api";

export function UndoButton({
  ticketId,
  proposalId,
  deadline,
}: {
  ticketId: string;
  proposalId: string;
  /** None when it can be undone until it has an effect, as while it is held. */
  deadline: number | null;
}) {
  const undo = useUndo(ticketId);
  const seconds = useCountdown(deadline);
  return (
    <>
      <Button
        hotkey="z"
        disabled={(deadline !== null && seconds === 0) || undo.isPending}
        onClick={() => undo.mutate({ proposal_id: proposalId })}
      >
        <Undo2 /> Undo {deadline !== null && <span className="text-muted tabular-nums">{seconds} s</span>}
      </Button>
      <ErrorNotice error={undo.error} />
    </>
  );
}
