import { useChangeDelivery } from "@/lib/api/mail";
import { useIsAtLeast } from "@/lib/api/session";
import type { Delivery } from "@/lib/api/types";
import { plural } from "@/lib/format";
import { HELPDESK_NAMES } from "@/lib/labels";
import type { Label } from "@/lib/progress";

import { RevealedText } from "./revealed-text";
import { Badge } from "./ui/badge";
import { Button } from "./ui/button";
import { DialogButton } from "./ui/dialog-button";
import { ErrorNotice } from "./ui/error-notice";
import { Form } from "./ui/form";
import { Time } from "./ui/time";

const STATES: Record<Delivery["state"], Label> = {
  queued: ["Waiting to be mailed", "neutral"],
  sent: ["Mailed", "good"],
  held: ["Held back", "warn"],
  failed: ["Could not be mailed", "bad"],
  bounced: ["Came back", "bad"],
  dismissed: ["Not delivered, dismissed", "neutral"],
};

const IN_A_HELPDESK: Partial<typeof STATES> = {
  queued: ["Waiting to be posted", "neutral"],
  sent: ["Posted", "good"],
  failed: ["Could not be posted", "bad"],
};

export const isStuck = ({ state }: Pick<Delivery, "state">) =>
  state === "held" || state === "failed" || state === "bounced";

function DismissForm({ delivery }: { delivery: Delivery }) {
  const change = useChangeDelivery(delivery);
  return (
    <Form submitLabel="Dismiss reply" request={change} onSubmit={() => change.mutate("dismiss")}>
      <p>The customer will not get this reply. Reach them another way, then close the ticket.</p>
    </Form>
  );
}

function CopyState({ delivery, copy }: { delivery: Delivery; copy: Delivery["copies"][number] }) {
  const [name, tone] = STATES[copy.state];
  const change = useChangeDelivery({ ...delivery, id: copy.id });
  const mayRetry = useIsAtLeast("agent") && isStuck(copy) && delivery.sent_at !== null;
  return (
    <div className="space-y-1">
      <p className="text-xs wrap-anywhere text-muted">
        <Badge tone={tone}>{name}</Badge> CC <RevealedText text={copy.to} />
      </p>
      {copy.problem !== delivery.problem && copy.problem && <p>{copy.problem}</p>}
      {mayRetry && (
        <Button disabled={change.isPending} onClick={() => change.mutate("retry")}>
          Send this copy again
        </Button>
      )}
      <ErrorNotice error={change.error} />
    </div>
  );
}

/** What became of a reply, and what a person can do if it has not gone out. */
export function DeliveryState({ delivery }: { delivery: Delivery }) {
  const { state, to, cc, copies, problem, attempts, next_attempt_at } = delivery;
  const helpdesk = HELPDESK_NAMES[delivery.channel];
  const [name, tone] = (helpdesk ? IN_A_HELPDESK[state] : undefined) ?? STATES[state];
  const change = useChangeDelivery(delivery);
  const mayAct = useIsAtLeast("agent");
  const isAlike = copies.every((copy) => copy.state === state && copy.problem === problem);
  const isTroubled = isStuck(delivery) || (state === "queued" && problem !== null);
  return (
    <div className="space-y-2">
      <p className="text-xs wrap-anywhere text-muted">
        <Badge tone={tone}>{name}</Badge> {helpdesk ? `In ${helpdesk}, to` : "To"}{" "}
        <RevealedText text={to || "the requester"} />
        {isAlike && cc.length > 0 && <RevealedText text={` · CC ${cc.join(", ")}`} />}
      </p>
      {isTroubled && (
        <p>
          {problem}{" "}
          {next_attempt_at && (
            <span className="text-muted">
              {plural(attempts, "attempt")} so far. Next: <Time at={next_attempt_at} />
            </span>
          )}
        </p>
      )}
      {mayAct && (isTroubled || state === "dismissed") && (
        <div className="flex flex-wrap gap-2">
          <Button disabled={change.isPending} onClick={() => change.mutate("retry")}>
            {state === "held" ? "Send now" : "Try again"}
          </Button>
          {isTroubled && (
            <DialogButton label="Dismiss" title="Give up on this reply?">
              {() => <DismissForm delivery={delivery} />}
            </DialogButton>
          )}
        </div>
      )}
      <ErrorNotice error={change.error} />
      {!isAlike && copies.map((copy) => <CopyState key={copy.id} delivery={delivery} copy={copy} />)}
    </div>
  );
}
