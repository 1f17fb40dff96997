import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "./client";

export const modesQuery = queryOptions({
  queryKey: ["modes"],
  queryFn: () => unwrap(api.GET("/api/v1/modes")),
  staleTime: 10_000,
  refetchInterval: 10_000,
});
