import type { ReactNode } from "react";

import { useCountdown } from "@/hooks/use-countdown";
import type { ApiError } from "@/lib/api/error";

import { Button } from "./button";
import { ErrorNotice } from "./error-notice";
import { Notice } from "./notice";

interface Props {
  submitLabel: string;
  request: { isPending: boolean; isSuccess?: boolean; error: ApiError | null };
  /** Why it cannot be submitted for now. It can still be filled in. */
  whyNot?: string | null;
  /** What is filled in would be refused or change nothing, and the form already shows that. */
  isRefused?: boolean;
  /** `field` gives the value of a named control, or "" if it is absent or unticked. */
  onSubmit: (field: (name: string) => string) => void;
  children?: ReactNode;
}

/** The browser takes spaces for an answer to a required field. */
function refuseBlank(form: HTMLFormElement) {
  const required = form.querySelectorAll<HTMLInputElement>(
    ":is(input, textarea):required:not([type=password])",
  );
  const blank = [...required].find(({ value }) => !value.trim());
  blank?.setCustomValidity("Write more than spaces here.");
  blank?.addEventListener("input", () => blank.setCustomValidity(""), { once: true });
  return !form.reportValidity();
}

export function Form({ submitLabel, request, whyNot, isRefused, onSubmit, children }: Props) {
  const isBlocked =
    useCountdown(request.error?.retryAt) > 0 || request.isPending || Boolean(whyNot) || isRefused;
  return (
    <form
      className="space-y-3.5"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        if (!isBlocked && !refuseBlank(event.currentTarget)) onSubmit((name) => String(data.get(name) ?? ""));
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) {
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }
      }}
    >
      {children}
      {/* In a dialog that is taller than the screen, the button stays in reach. */}
      <div className="space-y-3.5 in-[dialog]:bg-surface in-[dialog]:sticky in-[dialog]:-bottom-5 in-[dialog]:-mx-1 in-[dialog]:-mt-2.5 in-[dialog]:-mb-5 in-[dialog]:px-1 in-[dialog]:pt-2.5 in-[dialog]:pb-5">
        {whyNot && !request.isPending && !request.isSuccess && (
          <Notice tone="warn" role="alert">
            {whyNot}
          </Notice>
        )}
        <ErrorNotice error={request.error} />
        <div className="flex justify-end">
          <Button type="submit" variant="primary" disabled={isBlocked}>
            {submitLabel}
          </Button>
        </div>
      </div>
    </form>
  );
}
