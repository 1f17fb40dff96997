import { useSyncExternalStore } from "react";

import { formatAge, formatDateTime } from "@/lib/format";

export const Time = ({ at }: { at: string }) => <time dateTime={at}>{formatDateTime(at)}</time>;

function subscribeToClock(tick: () => void) {
  const timer = setInterval(tick, 30_000);
  return () => clearInterval(timer);
}

export function Age({ since }: { since: string }) {
  const age = useSyncExternalStore(subscribeToClock, () => formatAge(Date.now() - Date.parse(since)));
  return (
    <time dateTime={since} title={formatDateTime(since)}>
      {age}
    </time>
  );
}
