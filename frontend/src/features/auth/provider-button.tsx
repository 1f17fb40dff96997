import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/error-notice";

import { useGoToProvider } from "./api";

interface Props {
  name: string;
  returnTo?: string;
  /** After a refusal, the provider would otherwise offer the same account again. */
  chooseAccount?: boolean;
}

export function ProviderButton({ name, returnTo, chooseAccount }: Props) {
  const go = useGoToProvider(returnTo);
  return (
    <>
      <Button
        variant="primary"
        className="w-full"
        autoFocus
        disabled={go.isPending}
        onClick={() => go.mutate({ choose_account: chooseAccount })}
      >
        <span className="truncate">Sign in with {name}</span>
      </Button>
      <ErrorNotice error={go.error} />
    </>
  );
}
