import { useState } from "react";

import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog-button";
import { SelectField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Schemas } from "@/lib/api/types";
import { plural } from "@/lib/format";
import { listSome } from "@/lib/list-some";

import { useDecidePolicy, usePolicyChange } from "./api";
import { Conflicts } from "./conflicts";
import { FigureWarnings } from "./figure-warnings";
import { FileDiff, opensAtFirst } from "./file-diff";
import { Replay } from "./replay";

type Change = Schemas["PolicyChange"];

type File = Schemas["FileChange"];

const DECISIONS = {
  accept: { label: "Accept", effect: "These files come into force at once, on every replica." },
  reject: { label: "Reject", effect: "These files stay as they are in force. Those on disk are left alone." },
};

interface DecisionProps {
  change: Change;
  files: File[];
  decision: keyof typeof DECISIONS;
  disabled: boolean;
}

function DecisionForm({ change, files, decision }: Omit<DecisionProps, "disabled">) {
  const { digest, version, tampered } = change;
  const { label, effect } = DECISIONS[decision];
  const decide = useDecidePolicy();
  const paths = files.map(({ path }) => path);
  const rejected = decision === "accept" ? files.filter((file) => file.rejected).map(({ path }) => path) : [];
  const conflicts = change.conflicts.filter(
    ({ path }) => decision === "accept" && (tampered || paths.includes(path)),
  );
  return (
    <Form
      submitLabel={`${label} change`}
      request={decide}
      onSubmit={(field) =>
        decide.mutate({
          digest,
          version,
          keep: (field("keep") || null) as Schemas["PolicyDecision"]["keep"],
          decision,
          paths: tampered || paths.length === 0 ? null : paths,
          despite_rejection: rejected.length > 0,
        })
      }
    >
      <p>{effect}</p>
      <p className="font-mono text-xs text-muted">{listSome(paths, 20)}</p>
      {rejected.length > 0 && (
        <Notice tone="warn">This puts in force what was rejected earlier, in {listSome(rejected)}.</Notice>
      )}
      <Conflicts conflicts={conflicts} />
      {conflicts.length > 0 && (
        <SelectField label="Where both changed the same thing, keep" name="keep" required>
          <option value="">Choose…</option>
          <option value="console">What was edited in the console</option>
          <option value="disk">What is on disk</option>
        </SelectField>
      )}
    </Form>
  );
}

function DecisionButton({ disabled, ...form }: DecisionProps) {
  const { label } = DECISIONS[form.decision];
  return (
    <DialogButton
      label={label}
      title={`${label} the change?`}
      variant={form.decision === "accept" ? "primary" : "secondary"}
      disabled={disabled}
    >
      {() => <DecisionForm {...form} />}
    </DialogButton>
  );
}

function PendingChange({ change }: { change: Change }) {
  const decidable = change.files.filter((file) => file.may_decide);
  const hasChoice = change.files.length > 1 && decidable.length > 0;
  const unmarked = decidable.filter((file) => !file.rejected).map(({ path }) => path);
  const [ticked, setTicked] = useState(new Set(unmarked));
  const tick = (path: string) => (isTicked: boolean) =>
    setTicked(new Set(isTicked ? [...ticked, path] : [...ticked].filter((other) => other !== path)));

  const chosen = hasChoice ? decidable.filter(({ path }) => ticked.has(path)) : change.files;
  const isAsOffered =
    chosen.every((file) => file.offered) &&
    chosen.length === change.files.filter((file) => file.offered).length;
  // Another choice of files is judged by the server when it is sent.
  const refusalOf = (decision: keyof typeof DECISIONS) =>
    !hasChoice || (isAsOffered && decision === "accept") ? change[decision].why_not : null;
  const refusals = [...new Set([refusalOf("accept"), refusalOf("reject")])].filter(Boolean);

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
      <Conflicts conflicts={change.conflicts} />
      {hasChoice && (
        <div className="flex items-center justify-between gap-2">
          <p>
            {chosen.length.toLocaleString()} of {plural(change.files.length, "file")} ticked.
            {decidable.length < change.files.length &&
              " Only an admin can decide the files that are not docs."}
          </p>
          <Button variant="quiet" onClick={() => setTicked(new Set(chosen.length > 0 ? [] : unmarked))}>
            {chosen.length > 0 ? "Untick all" : "Tick the new ones"}
          </Button>
        </div>
      )}
      {change.files.map((file) => (
        <FileDiff
          key={file.path}
          file={file}
          startsOpen={opensAtFirst(file.path, change.files)}
          isTicked={ticked.has(file.path)}
          onTick={hasChoice && file.may_decide ? tick(file.path) : undefined}
        />
      ))}
      <FigureWarnings
        warnings={change.warnings}
        written={(source) => change.files.some(({ path }) => path === source)}
      />
      <Replay replay={change.replay} />
      {!isAsOffered && change.replay.state === "ready" && (
        <p className="text-muted">
          That was worked out with{" "}
          {listSome(change.files.filter((file) => file.offered).map(({ path }) => path))}, and not with the
          files that are ticked.
        </p>
      )}
      {refusals.length > 0 && <Notice>{refusals.join(" ")}</Notice>}
      <div className="flex gap-2">
        {(["accept", "reject"] as const).map((decision) => (
          <DecisionButton
            key={decision}
            change={change}
            files={chosen}
            decision={decision}
            disabled={refusalOf(decision) !== null || (hasChoice && chosen.length === 0)}
          />
        ))}
      </div>
    </>
  );
}

/** Differs whenever the files do, or one of them is decided. */
const versionOf = ({ digest, version, files }: Change) =>
  JSON.stringify([digest, version, files.map(({ path, rejected }) => [path, rejected?.at])]);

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
            <PendingChange key={versionOf(change)} change={change} />
          ) : (
            <p className="text-muted">No change to the files on disk is waiting.</p>
          )
        }
      </Loaded>
    </Card>
  );
}
