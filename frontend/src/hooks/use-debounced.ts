import { useEffect, useState } from "react";

/** `value` as it was when it last stood still. */
export function useDebounced<T>(value: T, delayMs = 200) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}
