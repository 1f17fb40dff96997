import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Loaded } from "@/components/ui/loaded";
import { Time } from "@/components/ui/time";
import { kindTitle } from "@/lib/actions";
import { companyQuery } from "@/lib/api/company";
import { useKinds } from "@/lib/api/kinds";
import type { Schemas } from "@/lib/api/types";
import { engineName } from "@/lib/labels";

import { useTrust } from "./api";

function Row({ trust, rules }: { trust: Schemas["Trust"]; rules: Schemas["GuardRules"] | undefined }) {
  const { engine, action, score, reason, ticket_id, at } = trust;
  const kinds = useKinds();
  return (
    <li className="flex items-center gap-3 border-t px-4 py-2">
      <p className="min-w-0 flex-1">
        <span className="font-medium">{kindTitle(kinds, action)}</span>, by the {engineName(engine)}
        <span className="block text-xs text-muted">
          Last:{" "}
          {ticket_id ? (
            <Link className="link" to={`/tickets/${ticket_id}?tab=all`}>
              {reason}
            </Link>
          ) : (
            reason
          )}{" "}
          · <Time at={at} />
        </span>
      </p>
      <div className="flex gap-1 max-sm:flex-col max-sm:items-end">
        {score >= (rules?.batch_after ?? Infinity) && <Badge tone="good">Batches</Badge>}
        {score >= (rules?.covers_flag_after ?? Infinity) && <Badge tone="good">Covers a flag</Badge>}
      </div>
      <span className="min-w-8 text-right text-base font-semibold tabular-nums">{score}</span>
    </li>
  );
}

export function TrustCard() {
  const query = useTrust();
  const rules = useQuery(companyQuery).data?.policy.guard;
  return (
    <Card title="Trust" flush>
      <p className="px-4 pb-3 text-muted">
        Each unchanged approval adds one. A denial, a revert or a violation takes many away.{" "}
        {rules &&
          `From ${rules.batch_after}, unflagged proposals can be approved as a batch. From ${rules.covers_flag_after}, one flag no longer needs a lead.`}
      </p>
      <Loaded query={query}>
        {(scores) =>
          scores.length > 0 ? (
            <ul aria-label="Scores">
              {scores.map((trust) => (
                <Row key={`${trust.engine} ${trust.action}`} trust={trust} rules={rules} />
              ))}
            </ul>
          ) : (
            <p className="border-t px-4 py-3 text-muted">Every score is still zero.</p>
          )
        }
      </Loaded>
    </Card>
  );
}
