import { MutationCache, QueryCache, QueryClient, type QueryKey } from "@tanstack/react-query";

import type { ApiError } from "./error";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: ApiError;
  }
}

/** The start of the keys that are refreshed from outside their own feature. */
export const keys = {
  session: ["session"],
  lists: ["lists"],
  mail: ["lists", "mail"],
  policy: ["policy"],
  tickets: ["tickets"],
  ticket: (id: string) => ["tickets", id],
} as const;

// The session has ended, it needs a code, or another tab has signed in as someone else.
function recheckSession(error: ApiError) {
  if (["not_signed_in", "code_required", "bad_csrf_token"].includes(error.code)) void refresh(keys.session);
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: recheckSession }),
  mutationCache: new MutationCache({ onError: recheckSession }),
  defaultOptions: {
    queries: { networkMode: "always", retry: (failures, error) => failures < 1 && !error.isRefusal },
    // By default a mutation waits for the network. An approval must fail now, not go out later.
    mutations: { networkMode: "always" },
  },
});

/** Fetch again. Invalidating alone would settle for a first fetch that began before the change. */
export async function refresh(queryKey: QueryKey) {
  await queryClient.cancelQueries({ queryKey });
  await queryClient.invalidateQueries({ queryKey });
}
