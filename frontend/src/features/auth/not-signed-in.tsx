import { useQuery } from "@tanstack/react-query";

import { ErrorNotice } from "@/components/ui/error-notice";
import { Loading } from "@/components/ui/loaded";
import type { ApiError } from "@/lib/api/error";
import { sessionQuery } from "@/lib/api/session";

import { ownPage } from "./return-path";
import { SignInChoices } from "./sign-in-choices";
import { SignOutButton } from "./sign-out-button";

interface Props {
  title: string;
  error: ApiError;
  returnTo?: string;
}

/** Why a link or the provider did not sign this browser in, and the ways on from there. */
export function NotSignedIn({ title, error, returnTo = "/" }: Props) {
  const session = useQuery(sessionQuery);
  if (session.isLoading) return <Loading />;
  return session.data ? (
    <>
      <h1 className="text-lg font-semibold">{title}</h1>
      <ErrorNotice error={error} />
      <p>This browser is still signed in as {session.data.name}.</p>
      <div className="flex items-center justify-between">
        <a className="link" href={ownPage(returnTo)}>
          Continue as {session.data.name}
        </a>
        <SignOutButton />
      </div>
    </>
  ) : (
    <>
      <ErrorNotice error={error} />
      <SignInChoices returnTo={returnTo} chooseAccount />
    </>
  );
}
