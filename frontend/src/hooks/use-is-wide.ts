import { useSyncExternalStore } from "react";

// Tailwind's `lg`.
const wide = matchMedia("(width >= 64rem)");

function subscribe(listener: () => void) {
  wide.addEventListener("change", listener);
  return () => wide.removeEventListener("change", listener);
}

/** Whether pages have their two columns. */
export const useIsWide = () => useSyncExternalStore(subscribe, () => wide.matches);
