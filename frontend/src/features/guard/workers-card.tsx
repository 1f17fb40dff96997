import { Link } from "react-router";

import { Card } from "@/components/ui/card";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { Schemas } from "@/lib/api/types";

import { useWorkers } from "./api";

type Worker = Schemas["WorkerView"];

const QUEUES: Record<Worker["queue"], { name: string; doing: string; ifNone: string }> = {
  investigate: {
    name: "Investigator",
    doing: "Reading",
    ifNone: "No investigator is running, so new tickets wait.",
  },
  execute: {
    name: "Executor",
    doing: "Carrying out",
    ifNone: "No executor is running, so approved actions wait.",
  },
};

function Row({ worker: { queue, host, pid, started_at, tickets } }: { worker: Worker }) {
  return (
    <li className="border-t px-4 py-2">
      <p className="flex flex-wrap gap-x-1.5">
        <span className="mr-auto font-medium">{QUEUES[queue].name}</span>
        <span className="text-muted">{tickets.length > 0 ? QUEUES[queue].doing : "Idle"}</span>
        {tickets.map(({ id, number }) => (
          <Link key={id} className="link" to={`/tickets/${id}?tab=all`}>
            #{number}
          </Link>
        ))}
      </p>
      <p className="text-xs text-muted">
        {host}, process {pid} · since <Time at={started_at} />
      </p>
    </li>
  );
}

export function WorkersCard() {
  const query = useWorkers();
  return (
    <Card title="Workers" flush>
      <Loaded query={query}>
        {(workers) => (
          <>
            <div className="space-y-2 px-4 pb-3 empty:hidden">
              {Object.entries(QUEUES)
                .filter(([name]) => !workers.some(({ queue }) => queue === name))
                .map(([name, { ifNone }]) => (
                  <Notice key={name} tone="warn">
                    {ifNone}
                  </Notice>
                ))}
            </div>
            <ul>
              {workers.map((worker) => (
                <Row key={worker.id} worker={worker} />
              ))}
            </ul>
          </>
        )}
      </Loaded>
    </Card>
  );
}
