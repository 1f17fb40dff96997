import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { useCountdown } from "@/hooks/use-countdown";

import { Button } from "./button";
import { ErrorNotice } from "./error-notice";

export function Loading() {
  return (
    <div role="status" aria-label="Loading" className="space-y-3 p-4 motion-safe:animate-pulse">
      <div className="h-4 w-1/3 rounded bg-subtle" />
      <div className="h-4 w-2/3 rounded bg-subtle" />
      <div className="h-4 w-1/2 rounded bg-subtle" />
    </div>
  );
}

/** Renders a query's data. If a refresh fails, the last data stays below the error. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  const wait = useCountdown(query.error?.retryAt);
  return (
    <>
      {query.isPending && <Loading />}
      {query.error && (
        <div className="grid grid-cols-[1fr_auto] items-center gap-2 p-4">
          <ErrorNotice error={query.error} />
          <Button disabled={wait > 0 || query.isFetching} onClick={() => void query.refetch()}>
            Try again
          </Button>
        </div>
      )}
      {query.data !== undefined && children(query.data)}
    </>
  );
}
