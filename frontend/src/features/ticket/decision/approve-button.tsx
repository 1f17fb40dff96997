import { useRef } from "react";

import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { useArmed } from "@/hooks/use-armed";
import { useHotkey } from "@/hooks/use-hotkey";

interface Props {
  label: string;
  disabled: boolean;
  onApprove: () => void;
}

/** No single key approves: A brings the focus here and Enter presses. A new button ignores both at first. */
export function ApproveButton({ label, disabled, onApprove }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  const isArmed = useArmed();
  useHotkey("a", () => isArmed && button.current?.focus());

  return (
    <Button
      ref={button}
      variant="primary"
      aria-keyshortcuts="a"
      disabled={disabled || !isArmed}
      onClick={onApprove}
      className="group min-h-10! w-full transition-opacity"
    >
      {label}
      <span className="flex group-focus:hidden">
        <Kbd>A</Kbd>
      </span>
      <span className="hidden group-focus:flex">
        <Kbd>Enter to confirm</Kbd>
      </span>
    </Button>
  );
}
