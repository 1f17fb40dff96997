import { DialogButton } from "@/components/ui/dialog-button";
import type { Evidence } from "@/lib/api/types";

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
    <DialogButton label={label} hotkey="p" title="Propose an action" disabled={disabled}>
      {() => <ProposeForm evidence={evidence} />}
    </DialogButton>
  );
}
