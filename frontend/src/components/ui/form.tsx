import type { ReactNode } from "react";

import { useCountdown } from "@/hooks/use-countdown";
import type { ApiError } from "@/lib/api/error";

import { Button } from "./button";
import { ErrorNotice } from "./error-notice";

interface Props {
  submitLabel: string;
  request: { isPending: boolean; error: ApiError | null };
  /** `field` gives the value of a named control, or "" if it is absent or unticked. */
  onSubmit: (field: (name: string) => string) => void;
  children?: ReactNode;
}

export function Form({ submitLabel, request, onSubmit, children }: Props) {
  const isBlocked = useCountdown(request.error?.retryAt) > 0 || request.isPending;
  return (
    <form
      className="space-y-3.5"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        if (!isBlocked) onSubmit((name) => String(data.get(name) ?? ""));
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) {
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }
      }}
    >
      {children}
      <ErrorNotice error={request.error} />
      <div className="flex justify-end">
        <Button type="submit" variant="primary" disabled={isBlocked}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}
