import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "./client";

export const companyQuery = queryOptions({
  queryKey: ["company"],
  queryFn: () => unwrap(api.GET("/api/v1/company")),
});

export const statusQuery = queryOptions({
  queryKey: ["status"],
  queryFn: () => unwrap(api.GET("/api/v1/status")),
  staleTime: 30_000,
  refetchInterval: 30_000,
});
