import { useEffect, useState } from "react";

// Longer than a double click, and shorter than anyone needs to read a proposal.
const ARMING_MS = 600;

/** False for a moment after mounting, so that a press meant for what was there before approves nothing. */
export function useArmed() {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return isArmed;
}
