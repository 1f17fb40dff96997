import type { ReactNode } from "react";

import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";

import type { EditForm as Fields, useProposeEdit } from "./api";
import { FigureWarnings } from "./figure-warnings";

interface Props {
  /** Null while nothing is changed. */
  form: Fields | null;
  check: Schemas["EditCheck"] | undefined;
  propose: ReturnType<typeof useProposeEdit>;
  /** Absent when there is no draft. */
  onDiscard?: () => void;
  /** Shows what someone else has made of the same thing, and how to go on. */
  inConflict: ReactNode;
  children: ReactNode;
}

/** What every editor ends with: the warnings, and the button that proposes the change. */
export function EditForm({ form, check, propose, onDiscard, inConflict, children }: Props) {
  const isInConflict = check?.code === "edit_conflict";
  // A refusal speaks of the form as it was sent.
  const isAsSent = JSON.stringify(propose.variables) === JSON.stringify(form);
  return (
    <Form
      submitLabel="Review the change"
      request={{ isPending: propose.isPending, error: isAsSent ? propose.error : null }}
      isRefused={!form || isInConflict}
      onSubmit={() => form && propose.mutate(form)}
    >
      {children}
      {isInConflict && (
        <Notice tone="warn" role="alert">
          <div className="space-y-2">
            <p className="font-medium">Someone has changed this since you began. Your draft is kept.</p>
            {inConflict}
          </div>
        </Notice>
      )}
      <FigureWarnings warnings={check?.warnings ?? []} written={() => Boolean(form?.article)} />
      <div className="flex flex-wrap items-center justify-between gap-2 text-muted">
        <p>Nothing changes until it is accepted.</p>
        {onDiscard && (
          <Button variant="quiet" onClick={onDiscard}>
            Discard my draft
          </Button>
        )}
      </div>
    </Form>
  );
}
