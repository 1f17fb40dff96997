import { Link } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Time } from "@/components/ui/time";
import type { Schemas } from "@/lib/api/types";
import { plural } from "@/lib/format";

import { STATES } from "./labels";

export function BacktestList({ items }: { items: Schemas["BacktestSummary"][] }) {
  return (
    <Card title="Earlier backtests" flush>
      {items.length === 0 && <Empty title="None yet" />}
      <ul>
        {items.map(({ id, name, state, tickets, author, created_at }) => (
          <li key={id} className="flex items-center justify-between gap-3 border-t px-4 py-2.5">
            <div className="min-w-0">
              <Link className="link" to={`/backtests/${id}`}>
                {name}
              </Link>
              <p className="text-xs text-muted">
                {plural(tickets, "ticket")} · {author} · <Time at={created_at} />
              </p>
            </div>
            <Badge tone={STATES[state][1]}>{STATES[state][0]}</Badge>
          </li>
        ))}
      </ul>
    </Card>
  );
}
