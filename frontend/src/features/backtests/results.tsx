import { Link } from "react-router";

import { RevealedText } from "@/components/revealed-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Fold } from "@/components/ui/fold";
import { Loaded } from "@/components/ui/loaded";
import { Time } from "@/components/ui/time";
import { formatDate, formatMoney } from "@/lib/format";
import { TOPICS } from "@/lib/topics";

import { type Result, useResults } from "./api";
import { OUTCOMES } from "./labels";

function PastTicket({ result, titles }: { result: Result; titles: Map<string, string> }) {
  const { id, customer_id, email, proposal, reply } = result;
  const outcome = OUTCOMES[result.outcome];
  const reasons = [
    ...new Set([proposal?.summary, ...(proposal?.reasons ?? []), ...(proposal?.left_open ?? [])]),
  ];
  return (
    <li className="grid grid-cols-1 gap-x-6 gap-y-2 border-t px-4 py-3 lg:grid-cols-2">
      <div className="min-w-0 space-y-1">
        <p className="text-xs text-muted">
          {id && `${id} · `}
          <Time at={result.created_at} />
          {email && " · "}
          {customer_id && email ? (
            <Link className="link underline" to={`/customers/${encodeURIComponent(customer_id)}`}>
              {email}
            </Link>
          ) : (
            email
          )}
        </p>
        <div
          tabIndex={0}
          role="group"
          aria-label="What they wrote"
          className="max-h-48 overflow-y-auto whitespace-pre-wrap"
        >
          <RevealedText text={[result.subject, result.text].filter(Boolean).join("\n")} />
        </div>
      </div>
      <div className="min-w-0 space-y-1">
        <p className="flex flex-wrap items-center gap-2">
          <Badge tone={outcome.tone}>{outcome.name}</Badge>
          <span className="text-muted">{TOPICS[result.topic]}</span>
        </p>
        <p className="font-medium">
          {proposal?.actions.length ? proposal.label : (proposal?.summary ?? result.why)}
        </p>
        {result.comparison && <p>{titles.get(`comparison:${result.comparison}`)}.</p>}
        {result.team_paid.map(({ key, kind, amount, currency, occurred_at }) => (
          <p key={key} className="text-muted">
            In the ledger: a {kind} of {formatMoney(amount, currency)}
            {occurred_at && ` on ${formatDate(occurred_at)}`}
          </p>
        ))}
        {reply && (
          <Fold summary="Reply and reasons">
            <p dir="auto" className="rounded-md bg-subtle px-3 py-2 whitespace-pre-wrap">
              {reply}
            </p>
            <ul className="list-disc space-y-1 pl-4 text-muted">
              {[
                ...reasons,
                ...result.flags.map(({ message }) => message),
                ...result.unknown.map((each) => titles.get(`unknown:${each}`)),
              ].map((sentence, index) => sentence && <li key={index}>{sentence}</li>)}
            </ul>
          </Fold>
        )}
      </div>
    </li>
  );
}

export function Results({ id, figure, titles }: { id: string; figure: string; titles: Map<string, string> }) {
  const query = useResults(id, figure);
  return (
    <Card
      title={titles.get(figure) ?? "Tickets"}
      aside={
        <Link className="link py-1 text-sm" to={{ search: "" }}>
          Back to the report
        </Link>
      }
      flush
    >
      <Loaded query={query}>
        {(results) =>
          results.length === 0 ? (
            <Empty title="No ticket counts here" />
          ) : (
            <ul>
              {results.map((result, index) => (
                <PastTicket key={index} result={result} titles={titles} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {query.hasNextPage && (
        <div className="border-t p-3 text-center">
          <Button disabled={query.isFetching} onClick={() => void query.fetchNextPage()}>
            Show more
          </Button>
        </div>
      )}
    </Card>
  );
}
