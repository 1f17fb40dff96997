import { queryOptions } from "@tanstack/react-query";
import { createContext, use } from "react";

import { openDraftsOf } from "../drafts";
import { api, setCsrfToken, unwrap } from "./client";
import { ApiError } from "./error";
import { keys } from "./query-client";
import type { Session } from "./types";

/** Null when nobody is signed in. */
export const sessionQuery = queryOptions({
  queryKey: keys.session,
  queryFn: async () => {
    try {
      const session = await unwrap(api.GET("/api/v1/session"));
      setCsrfToken(session.csrf_token);
      openDraftsOf(session.id);
      return session;
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) return null;
      throw error;
    }
  },
});

export const SessionContext = createContext<Session | null>(null);

export function useSession() {
  const session = use(SessionContext);
  if (!session) throw new Error("useSession needs <RequireSession> above it.");
  return session;
}

const RANKS: Session["role"][] = ["viewer", "agent", "lead", "admin"];

/** For choosing what to offer. The server decides what is allowed. */
export const useIsAtLeast = (role: Session["role"]) =>
  RANKS.indexOf(useSession().role) >= RANKS.indexOf(role);
