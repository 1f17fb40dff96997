import { useEffect } from "react";

import { Loading } from "@/components/ui/loaded";

import { ownPage } from "./return-path";

/** Enters the console with a full load, so that nothing cached for an earlier person survives. */
export function Enter({ at = "/" }: { at?: string }) {
  useEffect(() => location.replace(ownPage(at)), [at]);
  return <Loading />;
}
