import { Link } from "react-router";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog-button";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Schemas } from "@/lib/api/types";
import { humanise } from "@/lib/format";

import { useDecideEdit } from "./api";
import { describeChange } from "./describe";
import { FigureWarnings } from "./figure-warnings";
import { FileDiffs } from "./file-diff";
import { Replay } from "./replay";
import { useReopen } from "./sent-drafts";

type Edit = Schemas["PolicyEdit"];

const EFFECTS = {
  accept: "It comes into force at once, on every replica. It can be undone from the history.",
  reject: "The version in force stays as it is.",
  withdraw: "The version in force stays as it is.",
};

interface DecisionProps {
  edit: Edit;
  decision: keyof typeof EFFECTS;
}

function DecisionForm({ edit, decision }: DecisionProps) {
  const decide = useDecideEdit(edit);
  return (
    <Form
      submitLabel={`${humanise(decision)} change`}
      request={decide}
      onSubmit={() => decide.mutate(decision)}
    >
      <p>{EFFECTS[decision]}</p>
    </Form>
  );
}

function DecisionButton({ edit, decision }: DecisionProps) {
  return (
    <DialogButton
      label={humanise(decision)}
      title={`${humanise(decision)} the change?`}
      variant={decision === "accept" ? "primary" : "secondary"}
      disabled={!edit[decision].allowed}
    >
      {() => <DecisionForm edit={edit} decision={decision} />}
    </DialogButton>
  );
}

/** One that still waits is withdrawn first, so that it cannot be accepted meanwhile. */
function EditAgain({ edit }: { edit: Edit }) {
  const [reopen, decide] = [useReopen(edit.id), useDecideEdit(edit)];
  if (!reopen || edit.state === "accepted") return null;
  return (
    <>
      <Button
        disabled={decide.isPending}
        onClick={() =>
          edit.state === "pending" ? decide.mutate("withdraw", { onSuccess: reopen }) : reopen()
        }
      >
        Edit again
      </Button>
      <ErrorNotice error={decide.error} />
    </>
  );
}

function Decided({ edit: { state, decided_by, decided_at, version } }: { edit: Edit }) {
  return (
    <Notice tone={version ? "good" : "neutral"} role="status">
      {humanise(state)} by {decided_by} on {decided_at && <Time at={decided_at} />}
      {version && (
        <>
          , as{" "}
          <Link className="underline underline-offset-2" to={`/policy/history/${version}`}>
            version {version}
          </Link>
        </>
      )}
      .
    </Notice>
  );
}

/** A change that was made in the console, with all that its decision rests on. */
export function EditCard({ edit }: { edit: Edit }) {
  const isPending = edit.state === "pending";
  return (
    <Card
      title={describeChange(edit)}
      aside={
        <span>
          By {edit.author}, <Time at={edit.proposed_at} />
        </span>
      }
    >
      {!isPending && <Decided edit={edit} />}
      {edit.problem && (
        <Notice tone="bad">
          <p className="whitespace-pre-wrap">{edit.problem}</p>
        </Notice>
      )}
      <FileDiffs files={edit.files} />
      <FigureWarnings warnings={edit.warnings} written={(source) => edit.paths.includes(source)} />
      {isPending && !edit.problem && <Replay replay={edit.replay} />}
      {isPending && edit.reject.why_not && <Notice>{edit.reject.why_not}</Notice>}
      <div key={edit.digest} className="flex flex-wrap gap-2 empty:hidden">
        {isPending && <DecisionButton edit={edit} decision="accept" />}
        {isPending && <DecisionButton edit={edit} decision={edit.withdraw.allowed ? "withdraw" : "reject"} />}
        <EditAgain edit={edit} />
      </div>
    </Card>
  );
}
