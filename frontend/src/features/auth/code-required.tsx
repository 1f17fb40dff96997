import { useQuery } from "@tanstack/react-query";

import { signInMethodsQuery } from "@/lib/api/people";
import type { Session } from "@/lib/api/types";

import { AddCodeForm } from "./code-forms";
import { ProviderButton } from "./provider-button";
import { SignInFrame } from "./sign-in-frame";
import { SignOutButton } from "./sign-out-button";

/** Stands in for the page that was asked for, which opens once the code is added. */
export function CodeRequired({ session, returnTo }: { session: Session; returnTo: string }) {
  const provider = useQuery(signInMethodsQuery).data?.provider;
  const isConnected = provider && provider.issuer === session.person?.issuer;
  return (
    <SignInFrame>
      <h1 className="text-lg font-semibold">
        {isConnected ? "Your password is not enough" : "Add a code to continue"}
      </h1>
      <p>An admin requires a code from an authenticator app of everyone who approves with a password.</p>
      {isConnected ? <ProviderButton name={provider.name} returnTo={returnTo} /> : <AddCodeForm />}
      <div className="flex items-center justify-between border-t pt-3 text-xs text-muted">
        Signed in as {session.name}
        <SignOutButton />
      </div>
    </SignInFrame>
  );
}
