import { useEffect } from "react";

import { Loading } from "@/components/ui/loaded";

/** Enters the console with a full load, so that nothing cached for an earlier person survives. */
export function Enter({ at = "/" }: { at?: string }) {
  // The origin keeps a path that starts with "//" from naming another site.
  useEffect(() => location.replace(location.origin + at), [at]);
  return <Loading />;
}
