import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Navigate, useLocation } from "react-router";

import { Loaded } from "@/components/ui/loaded";
import { SessionContext, sessionQuery } from "@/lib/api/session";

import { CodeRequired } from "./code-required";

export function RequireSession({ children }: { children: ReactNode }) {
  const query = useQuery(sessionQuery);
  const { pathname, search, hash } = useLocation();
  const returnTo = pathname + search + hash;
  if (query.data?.must_add_code) return <CodeRequired session={query.data} returnTo={returnTo} />;
  if (query.data) return <SessionContext value={query.data}>{children}</SessionContext>;
  return <Loaded query={query}>{() => <Navigate to="/sign-in" replace state={{ returnTo }} />}</Loaded>;
}
