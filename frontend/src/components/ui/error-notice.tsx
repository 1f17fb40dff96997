import { useCountdown } from "@/hooks/use-countdown";
import type { ApiError } from "@/lib/api/error";

import { Notice } from "./notice";

export function ErrorNotice({ error }: { error: ApiError | null }) {
  const wait = useCountdown(error?.retryAt);
  if (!error) return null;
  if (!error.retryAt)
    return (
      <Notice tone="bad" role="alert">
        {error.message}
      </Notice>
    );
  return (
    <Notice tone="warn" role="alert">
      Too many attempts.{" "}
      {wait > 0 ? (
        <span role="timer" aria-live="off" className="tabular-nums">
          Try again in {wait} s.
        </span>
      ) : (
        "You can try again now."
      )}
    </Notice>
  );
}
