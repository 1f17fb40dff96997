import { queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "./client";

export const peopleQuery = queryOptions({
  queryKey: ["people"],
  queryFn: () => unwrap(api.GET("/api/v1/people")),
  staleTime: 30_000,
});

// Under the people's key, since a change to the sign-in rules is announced as one to people is.
export const signInMethodsQuery = queryOptions({
  queryKey: [...peopleQuery.queryKey, "sign-in-methods"],
  queryFn: () => unwrap(api.GET("/auth/methods")),
});
