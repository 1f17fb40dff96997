import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "./client";

export const companyQuery = queryOptions({
  queryKey: ["company"],
  queryFn: () => unwrap(api.GET("/api/v1/company")),
});

export const statusQuery = queryOptions({
  queryKey: ["status"],
  queryFn: () => unwrap(api.GET("/api/v1/status")),
  staleTime: 10_000,
  refetchInterval: 10_000,
});

/** Null when the files on disk are the version in force. */
export const policyChangeQuery = queryOptions({
  queryKey: ["policy-change"],
  queryFn: () => unwrap(api.GET("/api/v1/policy/change")),
  refetchInterval: 10_000,
  gcTime: 0,
});
