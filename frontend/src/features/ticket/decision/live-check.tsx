import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { ErrorNotice } from "@/components/ui/error-notice";
import { useDebounced } from "@/hooks/use-debounced";
import type { Schemas } from "@/lib/api/types";

import { ActionSteps } from "./action-steps";

/** What the server says that a form would come to, as it is typed. `body` is undefined while it is incomplete. */
export function useLiveCheck<Body>(
  ticketId: string,
  body: Body | undefined,
  check: (ticketId: string, body: Body) => Promise<Schemas["ProposalCheck"]>,
) {
  // As text, which stays equal from one render to the next.
  const wanted = body === undefined ? "" : JSON.stringify(body);
  const settled = useDebounced(wanted);
  const query = useQuery({
    queryKey: ["check", ticketId, settled],
    queryFn: () => check(ticketId, JSON.parse(settled)),
    enabled: settled !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const isCurrent = wanted === settled && !query.isPlaceholderData;
  const steps = (wanted && query.data?.steps) || [];
  const error = isCurrent ? query.error : null;
  return {
    steps,
    error,
    isCurrent,
    isRefused: isCurrent && (steps.some(({ obstacle }) => obstacle) || error?.isRefusal === true),
  };
}

export function LiveCheck({ steps, error, isCurrent }: ReturnType<typeof useLiveCheck>) {
  return (
    <div role="status" aria-label="What it comes to" aria-busy={!isCurrent} className="empty:sr-only">
      {steps.length > 0 && (
        <div className="rounded-md border bg-page p-3">
          <ActionSteps steps={steps} />
        </div>
      )}
      <ErrorNotice error={error} />
    </div>
  );
}
