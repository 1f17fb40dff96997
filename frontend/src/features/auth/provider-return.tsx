import { useEffect, useState } from "react";
import { useNavigate, useSearchParams } from "react-router";

import { Loading } from "@/components/ui/loaded";

import { useFinishAtProvider } from "./api";
import { Enter } from "./enter";
import { NotSignedIn } from "./not-signed-in";
import { keptReturnPath } from "./return-path";

/** Where the provider sends the browser back to. */
export function ProviderReturn() {
  const [query] = useSearchParams();
  const [answer] = useState({
    state: query.get("state") || "none",
    code: query.get("code"),
    error: query.get("error") || null,
  });
  const finish = useFinishAtProvider(answer);
  const navigate = useNavigate();
  // The code leaves the address at once, so that it is not bookmarked or shown on a shared screen.
  useEffect(() => void navigate({ search: "" }, { replace: true }), [navigate]);

  if (finish.isPending) return <Loading />;
  if (finish.isSuccess) return <Enter at={keptReturnPath()} />;
  return <NotSignedIn title="That did not sign you in" error={finish.error} returnTo={keptReturnPath()} />;
}
