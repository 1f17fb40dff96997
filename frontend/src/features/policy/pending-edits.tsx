import { Link } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Time } from "@/components/ui/time";

import { usePendingEdits } from "./api";
import { describeChange } from "./describe";

export function PendingEdits() {
  const { data: edits, error } = usePendingEdits();
  if (!edits?.length) return <ErrorNotice error={error} />;
  return (
    <Card title="Changes that wait" flush>
      <ul>
        {edits.map((edit) => (
          <li key={edit.id} className="flex flex-wrap items-center gap-x-3 gap-y-1 border-t px-4 py-2">
            <Link className="link min-w-0" to={`/policy/edits/${edit.id}`}>
              {describeChange(edit)}
            </Link>
            {!edit.docs_only && <Badge>Needs an admin</Badge>}
            <span className="ml-auto text-xs text-muted">
              By {edit.author}, <Time at={edit.proposed_at} />
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
