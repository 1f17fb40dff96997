import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { Loaded } from "@/components/ui/loaded";
import { KindsContext, kindsQuery } from "@/lib/api/kinds";

/** Holds a page back until the kinds of action are known, so that no button is shown without its words. */
export function WithKinds({ children }: { children: ReactNode }) {
  const query = useQuery(kindsQuery);
  if (query.data) return <KindsContext value={query.data}>{children}</KindsContext>;
  return <Loaded query={query}>{() => null}</Loaded>;
}
