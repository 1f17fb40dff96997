import { Link } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";
import { Age } from "@/components/ui/time";
import type { Schemas } from "@/lib/api/types";
import { EXECUTOR_NAMES } from "@/lib/labels";
import { WAITS } from "@/lib/progress";

import { useOpenActions } from "./api";

type OpenAction = Schemas["OpenAction"];

const GROUPS: [title: string, waits: OpenAction["waits_for"][], empty: string][] = [
  ["Waiting for a person", ["task", "settlement"], "No task or unknown result is open"],
  ["Waiting for the provider", ["answer", "payment"], "Nothing is unconfirmed or pending"],
];

// Settling is left to the ticket, where the person also sees whether the customer has written again.
function Row({ action }: { action: OpenAction }) {
  const { ticket_id, ticket_number, customer, executor, waits_for, reference, problem } = action;
  const [name, tone] = WAITS[waits_for];
  const details = [waits_for !== "task" && `Sent to ${EXECUTOR_NAMES[executor]}`, reference, problem];
  return (
    <li className="border-t hover:bg-page">
      <Link
        to={`/tickets/${ticket_id}?tab=${waits_for === "task" ? "tasks" : "all"}`}
        className="grid grid-cols-[minmax(0,1fr)_auto] items-baseline gap-x-4 gap-y-1 px-4 py-2.5 -outline-offset-2"
      >
        <span className="font-medium">{action.label}</span>
        <Badge tone={tone}>{name}</Badge>
        <span className="text-muted">
          #{ticket_number} <bdi>{customer.name}</bdi>
          {details.filter(Boolean).map((detail) => ` · ${detail}`)}
        </span>
        <span className="text-right text-xs text-muted">
          <Age since={action.sent_at} />
        </span>
      </Link>
    </li>
  );
}

export function OpenActions() {
  return (
    <Loaded query={useOpenActions()}>
      {(all) =>
        GROUPS.map(([title, waits, empty]) => {
          const actions = all.filter(({ waits_for }) => waits.includes(waits_for));
          return (
            <Card key={title} title={title} flush>
              {actions.length === 0 ? (
                <Empty title={empty} />
              ) : (
                <ul>
                  {actions.map((action) => (
                    <Row key={action.id} action={action} />
                  ))}
                </ul>
              )}
            </Card>
          );
        })
      }
    </Loaded>
  );
}
