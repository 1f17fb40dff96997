import { Link } from "react-router";

import { RevealedText } from "@/components/revealed-text";
import type { Schemas } from "@/lib/api/types";
import { plural } from "@/lib/format";

type Outcome = Schemas["ReplayOutcome"];

function whoApproves({ approvers, needs_lead }: Outcome) {
  if (approvers === 0) return "Nobody is asked.";
  return `Needs ${plural(approvers, "approval")}${needs_lead ? " from a lead" : ""}.`;
}

function Side({ name, outcome, withReply }: { name: string; outcome: Outcome; withReply: boolean }) {
  return (
    <div className="min-w-0 rounded-md bg-page px-3 py-2">
      <dt className="text-xs text-muted">{name}</dt>
      <dd>
        <p className="font-medium">{outcome.label}</p>
        <p>{whoApproves(outcome)}</p>
        {outcome.flags.length > 0 && <p className="text-warn">Flagged: {outcome.flags.join(", ")}</p>}
        {withReply && outcome.reply && (
          <p dir="auto" className="mt-1 border-l-2 pl-2 text-xs whitespace-pre-wrap text-muted">
            <RevealedText text={outcome.reply} />
          </p>
        )}
      </dd>
    </div>
  );
}

function Difference({ difference }: { difference: Schemas["ReplayDifference"] }) {
  const { ticket_id, number, title, before, after } = difference;
  const withReply = before.reply !== after.reply;
  return (
    <li className="space-y-1">
      <p className="truncate">
        <Link className="link" to={`/tickets/${ticket_id}?tab=all`}>
          #{number}
        </Link>{" "}
        <bdi>
          <RevealedText text={title} />
        </bdi>
      </p>
      <dl className="grid gap-1.5 sm:grid-cols-2">
        <Side name="In force" outcome={before} withReply={withReply} />
        <Side name="With the change" outcome={after} withReply={withReply} />
      </dl>
    </li>
  );
}

/** Which recent tickets would have come out differently under the change. */
export function Replay({ replay: { state, replayed = 0, differences = [] } }: { replay: Schemas["Replay"] }) {
  const summary = {
    pending: "Running recent tickets under both versions…",
    unavailable: "Recent tickets cannot be run under both versions.",
    ready: `${differences.length || "None"} of ${plural(replayed, "recent ticket")} would have come out differently.`,
  }[state];
  return (
    <>
      <p role="status" className="font-medium">
        {summary}
      </p>
      {differences.length > 0 && (
        <ul aria-label="Tickets that differ" className="max-h-96 space-y-3 overflow-y-auto">
          {differences.map((difference) => (
            <Difference key={difference.ticket_id} difference={difference} />
          ))}
        </ul>
      )}
    </>
  );
}
