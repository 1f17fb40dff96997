import { type KeyboardEvent, useRef, useState } from "react";

import { Button } from "@/components/ui/button";
import { Kbd } from "@/components/ui/kbd";
import { useArmed } from "@/hooks/use-armed";
import { useHotkey } from "@/hooks/use-hotkey";
import { useIsTyping } from "@/hooks/use-is-typing";

interface Props {
  label: string;
  disabled: boolean;
  onApprove: () => void;
}

/**
 * Approves on a click, or on Enter straight after A. Having the focus is not enough: it can be left here, or
 * come back from a dialog, while the person thinks that they are typing. A new button ignores everything at first.
 */
export function ApproveButton({ label, disabled, onApprove }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  const isEnabled = useArmed() && !disabled;
  const isTyping = useIsTyping("a");
  const [awaitsEnter, setAwaitsEnter] = useState(false);
  if (awaitsEnter && !isEnabled) setAwaitsEnter(false);

  useHotkey("a", () => {
    if (!isEnabled || isTyping()) return;
    button.current?.focus();
    setAwaitsEnter(true);
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" || event.key === " ") event.preventDefault();
    if (event.key.toLowerCase() === "a" && event.repeat) return;
    setAwaitsEnter(false);
    if (awaitsEnter && event.key === "Enter" && !event.repeat) onApprove();
  }

  return (
    <Button
      ref={button}
      variant="primary"
      aria-keyshortcuts="a"
      aria-description={awaitsEnter ? "Press Enter to confirm." : "Press A, then Enter."}
      disabled={!isEnabled}
      onClick={onApprove}
      onKeyDown={onKeyDown}
      // Firefox presses a button when Space comes up.
      onKeyUp={(event) => event.preventDefault()}
      onBlur={() => setAwaitsEnter(false)}
      className="min-h-10! w-full transition-opacity"
    >
      {label}
      <Kbd>{awaitsEnter ? "Enter to confirm" : "A"}</Kbd>
    </Button>
  );
}
