import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "./client";

export const peopleQuery = queryOptions({
  queryKey: ["people"],
  queryFn: () => unwrap(api.GET("/api/v1/people")),
  staleTime: 30_000,
});
