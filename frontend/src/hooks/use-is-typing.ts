import { useEffect, useRef } from "react";

// Longer than the gap between two letters of a word.
const PAUSE_MS = 600;

/** Gives a test of whether a press of `key` is one more letter of words typed outside any field. */
export function useIsTyping(key: string) {
  const lastCharacterAt = useRef(-Infinity);
  useEffect(() => {
    function listener(event: KeyboardEvent) {
      if (event.target instanceof Element && event.target.matches("input, textarea")) return;
      if (event.key.length === 1 && event.key.toLowerCase() !== key)
        lastCharacterAt.current = performance.now();
    }
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, [key]);
  return () => performance.now() - lastCharacterAt.current < PAUSE_MS;
}
