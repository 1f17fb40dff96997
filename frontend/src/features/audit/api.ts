import { keepPreviousData, useInfiniteQuery, useMutation } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";

import { startOf } from "./days";

const scopeOf = (params: URLSearchParams) => ({
  event: params.get("event"),
  actor_id: params.get("actor"),
  ticket_id: params.get("ticket"),
  customer_id: params.get("customer"),
  since: startOf(params.get("from")),
  until: startOf(params.get("to"), 1),
});

export function exportAddress(params: URLSearchParams, format: "csv" | "jsonl") {
  const query = new URLSearchParams({ format });
  for (const [name, value] of Object.entries(scopeOf(params))) if (value) query.set(name, value);
  return `/api/v1/audit/export?${query}`;
}

// A mutation, since it reads the whole log: it must run when asked, and never by itself.
export const useVerify = () =>
  useMutation({
    mutationFn: (head: string | undefined) =>
      unwrap(api.GET("/api/v1/audit/verification", { params: { query: { head } } })),
  });

export function useAudit(params: URLSearchParams) {
  const query = scopeOf(params);
  return useInfiniteQuery({
    queryKey: ["audit", query],
    queryFn: ({ pageParam }) =>
      unwrap(api.GET("/api/v1/audit", { params: { query: { ...query, cursor: pageParam } } })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepPreviousData,
  });
}
