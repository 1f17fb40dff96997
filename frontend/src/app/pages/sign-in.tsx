import { Navigate, useLocation } from "react-router";

import { LinkSignIn } from "@/features/auth/link-sign-in";
import { ProviderReturn } from "@/features/auth/provider-return";
import { SignInChoices } from "@/features/auth/sign-in-choices";
import { SignInFrame } from "@/features/auth/sign-in-frame";

export function SignInPage() {
  const location = useLocation();
  const { token, returnTo } = (location.state ?? {}) as { token?: string; returnTo?: string };
  // The token leaves the address at once, so that it is not bookmarked or shown on a shared screen.
  if (location.hash) return <Navigate to="/sign-in" replace state={{ token: location.hash.slice(1) }} />;
  return (
    <SignInFrame>{token ? <LinkSignIn token={token} /> : <SignInChoices returnTo={returnTo} />}</SignInFrame>
  );
}

export function ProviderReturnPage() {
  return (
    <SignInFrame>
      <ProviderReturn />
    </SignInFrame>
  );
}
