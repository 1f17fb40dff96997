import { Navigate, useLocation } from "react-router";

import { Logo } from "@/components/logo";
import { LinkSignIn } from "@/features/auth/link-sign-in";
import { PasswordForm } from "@/features/auth/password-form";

export function SignInPage() {
  const location = useLocation();
  const { token, returnTo } = (location.state ?? {}) as { token?: string; returnTo?: string };
  // The token leaves the address at once, so that it is not bookmarked or shown on a shared screen.
  if (location.hash) return <Navigate to="/sign-in" replace state={{ token: location.hash.slice(1) }} />;

  return (
    <main className="mx-auto max-w-sm space-y-5 px-4 pt-[18dvh]">
      <title>Sign in · Countersign</title>
      <Logo />
      <div className="space-y-4 rounded-xl border bg-surface p-6">
        {token ? <LinkSignIn token={token} /> : <PasswordForm returnTo={returnTo} />}
      </div>
    </main>
  );
}
