import type { Evidence } from "@/lib/api/types";

import { TicketDialogButton } from "../dialogs";
import { ProposeForm } from "./propose-form";

export function ProposeButton({
  label,
  evidence,
  disabled,
}: {
  label: string;
  evidence: Evidence;
  disabled?: boolean;
}) {
  if (!evidence.permissions.propose?.allowed) return null;
  return (
    <TicketDialogButton label={label} hotkey="p" title="Propose an action" disabled={disabled}>
      {(now, close) => <ProposeForm evidence={now} opened={evidence.preview} onDone={close} />}
    </TicketDialogButton>
  );
}
