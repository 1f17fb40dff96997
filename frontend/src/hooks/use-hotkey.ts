import { useEffect, useEffectEvent } from "react";

const FIELDS = "input:not([type=checkbox]), textarea, select:not([data-passes-keys])";

/** Calls `action` on a press of `key`, unless the person is typing or a dialog is open. A held key counts once. */
export function useHotkey(key: string | undefined, action: () => void, { repeats = false } = {}) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.target instanceof Element && event.target.matches(FIELDS)) return;
    // In lower case, since Caps Lock may be on.
    if (event.key.toLowerCase() !== key || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (repeats || !event.repeat) action();
  });

  useEffect(() => {
    if (!key) return;
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, [key]);
}
