import { useQuery } from "@tanstack/react-query";

import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { signInMethodsQuery } from "@/lib/api/people";

import { PasswordForm } from "./password-form";
import { ProviderButton } from "./provider-button";

export function SignInChoices({ returnTo, chooseAccount }: { returnTo?: string; chooseAccount?: boolean }) {
  return (
    <>
      <h1 className="text-lg font-semibold">Sign in</h1>
      <Loaded query={useQuery(signInMethodsQuery)}>
        {({ provider, passwords }) => (
          <>
            {provider && (
              <ProviderButton name={provider.name} returnTo={returnTo} chooseAccount={chooseAccount} />
            )}
            {provider && passwords && <p className="text-center text-xs text-muted">or</p>}
            {passwords && (
              <>
                <PasswordForm returnTo={returnTo} autoFocus={!provider} />
                <p className="border-t pt-4 text-xs text-muted">
                  Forgotten your password, or lost your phone? An admin can give you a link, and reset your
                  code.
                </p>
              </>
            )}
            {!provider && !passwords && (
              <Notice tone="warn" role="alert">
                Passwords are off, and no provider is set up. Whoever runs the service can turn them on with{" "}
                <code>countersign users rules --passwords</code>.
              </Notice>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
