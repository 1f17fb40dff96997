import { useQuery } from "@tanstack/react-query";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Loaded } from "@/components/ui/loaded";
import { Time } from "@/components/ui/time";
import { modesQuery } from "@/lib/api/modes";
import type { Schemas } from "@/lib/api/types";
import { plural } from "@/lib/format";
import { CONNECTION_NAMES } from "@/lib/labels";

type Health = Pick<Schemas["ChannelView"], "worked_at" | "problem"> &
  Partial<Pick<Schemas["ChannelView"], "disabled" | "failing">> & { name: string };

function State({ disabled, problem, worked_at }: Health) {
  if (disabled || problem) return <Badge tone="bad">{disabled ? "Disabled" : "Failing"}</Badge>;
  return worked_at ? <Badge tone="good">Working</Badge> : <Badge>Not used yet</Badge>;
}

function Row(health: Health) {
  const { name, worked_at, problem, failing } = health;
  return (
    <li className="space-y-0.5">
      <p className="flex items-baseline justify-between gap-3 font-medium">
        {CONNECTION_NAMES[name] ?? name} <State {...health} />
      </p>
      {problem && <p className="text-bad">{problem}</p>}
      <p className="text-xs text-muted">
        {worked_at ? (
          <>
            Last worked <Time at={worked_at} />
          </>
        ) : (
          problem && "It has never worked"
        )}
        {failing ? ` · ${plural(failing, "notification")} to try again` : null}
      </p>
    </li>
  );
}

export function ConnectionsCard() {
  return (
    <Card title="Connections">
      <Loaded query={useQuery(modesQuery)}>
        {({ connections, notifications }) =>
          connections.length + notifications.length === 0 ? (
            <p className="text-muted">No data source, mail server or notification is connected.</p>
          ) : (
            <ul className="space-y-3">
              {[...connections, ...notifications].map((health) => (
                <Row key={health.name} {...health} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
