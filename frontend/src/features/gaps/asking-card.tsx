import type { ReactNode } from "react";
import { Link } from "react-router";

import { RevealedText } from "@/components/revealed-text";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import type { Schemas } from "@/lib/api/types";
import { plural } from "@/lib/format";

interface Props {
  gap: Schemas["GapToFill"];
  trial?: Schemas["Trial"];
  /** Goes above the tickets. */
  children?: ReactNode;
}

/** The tickets that asked, with what a draft would answer to each. */
export function AskingCard({ gap: { count, tickets }, trial, children }: Props) {
  return (
    <Card
      title="Who asked"
      aside={count > tickets.length ? `The newest ${tickets.length} of ${count}` : plural(count, "ticket")}
    >
      {children}
      <ol className="divide-y">
        {tickets.map(({ id, number, question_id, question, in_english, language }) => {
          const tried = trial?.questions.find((each) => each.id === question_id);
          return (
            <li key={question_id} className="space-y-1 py-2">
              <div className="flex items-start gap-2">
                <Link className="link shrink-0" to={`/tickets/${id}`}>
                  #{number}
                </Link>
                <p dir="auto" className="min-w-0 flex-1 wrap-anywhere">
                  <RevealedText text={question} />
                  {in_english && language !== "en" && <span className="block text-muted">{in_english}</span>}
                </p>
                {tried && (
                  <Badge tone={tried.answer ? "good" : "neutral"}>
                    {tried.answer ? "Answered" : "Not answered"}
                  </Badge>
                )}
              </div>
              {tried?.answer && (
                <Fold summary="What it would quote">
                  <p dir="auto" className="rounded-md bg-subtle p-3 wrap-anywhere whitespace-pre-line">
                    {tried.answer}
                  </p>
                </Fold>
              )}
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
