import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Navigate, useLocation } from "react-router";

import { Loaded } from "@/components/ui/loaded";
import { SessionContext, sessionQuery } from "@/lib/api/session";

export function RequireSession({ children }: { children: ReactNode }) {
  const query = useQuery(sessionQuery);
  const { pathname, search } = useLocation();
  if (query.data) return <SessionContext value={query.data}>{children}</SessionContext>;
  return (
    <Loaded query={query}>
      {() => <Navigate to="/sign-in" replace state={{ returnTo: pathname + search }} />}
    </Loaded>
  );
}
