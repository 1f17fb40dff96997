import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Schemas } from "@/lib/api/types";

import { useDecidePolicy, usePolicyChange } from "./api";
import { FileDiff } from "./file-diff";
import { Replay } from "./replay";

type Change = Schemas["PolicyChange"];

const DECISIONS = {
  accept: { label: "Accept", effect: "These files come into force at once, on every replica." },
  reject: { label: "Reject", effect: "The version in force stays. The files on disk are left as they are." },
};

function DecisionButton({ change, decision }: { change: Change; decision: keyof typeof DECISIONS }) {
  const { label, effect } = DECISIONS[decision];
  const decide = useDecidePolicy();
  return (
    <DialogButton
      label={label}
      title={`${label} the change?`}
      variant={decision === "accept" ? "primary" : "secondary"}
      disabled={!change[decision].allowed}
    >
      {() => (
        <Form
          submitLabel={`${label} change`}
          request={decide}
          onSubmit={() => decide.mutate({ digest: change.digest, decision })}
        >
          <p>{effect}</p>
          <p className="font-mono text-xs text-muted">{change.files.map(({ path }) => path).join(", ")}</p>
        </Form>
      )}
    </DialogButton>
  );
}

function PendingChange({ change }: { change: Change }) {
  const refusals = [...new Set([change.accept.why_not, change.reject.why_not])].filter(Boolean);
  return (
    <>
      {change.tampered ? (
        <Notice tone="bad">
          The stored policy is not the one that was accepted. Accepting the files on disk mends it and ends
          the pause.
        </Notice>
      ) : (
        <p className="text-muted">
          The files on disk differ from the version in force, which stays until this is accepted.
        </p>
      )}
      {change.problem && (
        <Notice tone="bad">
          <p className="whitespace-pre-wrap">{change.problem}</p>
        </Notice>
      )}
      {change.files.map((file) => (
        <FileDiff key={file.path} file={file} />
      ))}
      <Replay replay={change.replay} />
      {refusals.length > 0 && <Notice>{refusals.join(" ")}</Notice>}
      <div className="flex gap-2">
        <DecisionButton change={change} decision="accept" />
        <DecisionButton change={change} decision="reject" />
      </div>
    </>
  );
}

export function PolicyChangeCard() {
  const query = usePolicyChange();
  return (
    <Card
      title="Policy change"
      aside={
        query.data && (
          <span>
            Noticed <Time at={query.data.noticed_at} />
          </span>
        )
      }
    >
      <Loaded query={query}>
        {(change) =>
          change ? (
            // The key closes a confirmation that was opened for other files.
            <PendingChange key={change.digest} change={change} />
          ) : (
            <p className="text-muted">No change to the policy, docs or rules is waiting.</p>
          )
        }
      </Loaded>
    </Card>
  );
}
