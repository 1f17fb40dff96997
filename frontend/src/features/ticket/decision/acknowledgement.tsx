import { useRef, useState } from "react";

import { Checkbox } from "@/components/ui/fields";
import { useHotkey } from "@/hooks/use-hotkey";
import { useIsTyping } from "@/hooks/use-is-typing";
import type { Evidence } from "@/lib/api/types";

/** Whether the person has said that they read the later messages. One more message takes that back. */
export function useAcknowledgement({ written_since }: Evidence) {
  const [read, setRead] = useState<string[]>([]);
  const ids = written_since.map(({ message_id }) => message_id);
  return {
    count: ids.length,
    isGiven: ids.every((id) => read.includes(id)),
    set: (isGiven: boolean) => setRead(isGiven ? ids : []),
  };
}

/** Until it is ticked, A comes here and not to Approve. */
export function Acknowledgement({ count, isGiven, set }: ReturnType<typeof useAcknowledgement>) {
  const box = useRef<HTMLInputElement>(null);
  const isTyping = useIsTyping("a");
  useHotkey(isGiven ? undefined : "a", () => isTyping() || box.current?.focus());
  return (
    <div className="border-t pt-2 font-medium">
      <Checkbox
        ref={box}
        label={count === 1 ? "I have read this message" : `I have read these ${count} messages`}
        checked={isGiven}
        onChange={({ target }) => set(target.checked)}
      />
    </div>
  );
}
