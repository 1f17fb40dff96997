import { useCallback, useSyncExternalStore } from "react";

/** Whole seconds until `deadline`, in epoch milliseconds. Zero once it has passed, or if there is none. */
export function useCountdown(deadline: number | null | undefined) {
  const subscribe = useCallback(
    (tick: () => void) => {
      const timer = deadline ? setInterval(tick, 250) : undefined;
      return () => clearInterval(timer);
    },
    [deadline],
  );
  return useSyncExternalStore(subscribe, () => Math.max(0, Math.ceil(((deadline ?? 0) - Date.now()) / 1000)));
}
