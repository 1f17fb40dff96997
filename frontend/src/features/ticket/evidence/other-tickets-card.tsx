import { Link, useLocation } from "react-router";

import { RevealedText } from "@/components/revealed-text";
import { StatusBadge } from "@/components/status-badge";
import { Card } from "@/components/ui/card";
import { Age } from "@/components/ui/time";
import type { Evidence } from "@/lib/api/types";

export function OtherTicketsCard({ tickets }: { tickets: Evidence["other_tickets"] }) {
  const { search } = useLocation();
  if (tickets.length === 0) return null;
  return (
    <Card title="Their other tickets" flush>
      <ul className="max-h-48 overflow-y-auto">
        {tickets.map(({ id, number, title, status, created_at }) => (
          <li key={id} className="border-t">
            <Link
              to={{ pathname: `/tickets/${id}`, search }}
              className="flex items-center gap-2 px-4 py-2 -outline-offset-2 hover:bg-subtle"
            >
              <span className="text-muted tabular-nums">#{number}</span>
              <bdi className="min-w-0 flex-1 truncate">
                <RevealedText text={title} />
              </bdi>
              <StatusBadge ticket={{ status, delay: null }} />
              <span className="text-xs text-muted">
                <Age since={created_at} />
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
