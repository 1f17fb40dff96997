import type { ReactNode } from "react";

import { RevealedText } from "@/components/revealed-text";
import { PriorityBadge } from "@/components/status-badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import { Markdown } from "@/components/ui/markdown";
import type { Evidence, Schemas } from "@/lib/api/types";
import { webAddress } from "@/lib/web-address";

import { useEdits } from "../decision/use-edits";
import { useReplying } from "../replying/replying";
import { handoverOf, unusedDraft } from "./handover";

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="space-y-1">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {children}
    </div>
  );
}

function Article({ article: { title, passage, url } }: { article: Schemas["Article"] }) {
  const link = webAddress(url ?? null);
  return (
    <Fold summary={title}>
      <Markdown source={passage} />
      {link && (
        <a className="link" href={link} target="_blank" rel="noreferrer">
          Open the article
        </a>
      )}
    </Fold>
  );
}

function UseDraftButton({ evidence, draft }: { evidence: Evidence; draft: string }) {
  const { ticket, preview, permissions } = evidence;
  const edits = useEdits(evidence);
  const replying = useReplying();
  if (!preview) {
    return permissions.reply?.allowed && <Button onClick={replying.open}>Edit and send</Button>;
  }
  // The reply of a proposal that leaves something open answers the rest, and must not be lost.
  const mayReplace = permissions.deny?.allowed && ticket.proposal?.left_open.length === 0;
  return (
    mayReplace && (
      <Button disabled={edits.typed.reply !== undefined} onClick={() => edits.type({ reply: draft })}>
        Use as the reply
      </Button>
    )
  );
}

export function HandoverCard({ evidence }: { evidence: Evidence }) {
  const handover = handoverOf(evidence);
  if (!handover) return null;
  const { request, facts, next_step, team, priority, articles = [] } = handover;
  const draft = unusedDraft(evidence);
  return (
    <Card
      title="Hand-over"
      aside={
        <>
          <span>For {team}</span>
          <PriorityBadge priority={priority} />
        </>
      }
    >
      <p className="font-medium wrap-anywhere whitespace-pre-line">
        <RevealedText text={request} />
      </p>
      <Part title="Next step">
        <p>{next_step}</p>
      </Part>
      <Part title="Facts, when it was handed over">
        <ul aria-label="Facts that bear on it" className="list-disc space-y-1 pl-4 marker:text-edge">
          {facts.map((fact, index) => (
            <li key={index} className="wrap-anywhere">
              <RevealedText text={fact} />
            </li>
          ))}
        </ul>
      </Part>
      {articles.length > 0 && (
        <Part title="Articles">
          {articles.map((article) => (
            <Article key={article.source} article={article} />
          ))}
        </Part>
      )}
      {draft && (
        <Part title="A draft for you to send">
          <p dir="auto" className="rounded-md bg-subtle p-3 wrap-anywhere whitespace-pre-line">
            <RevealedText text={draft} />
          </p>
          <UseDraftButton evidence={evidence} draft={draft} />
        </Part>
      )}
    </Card>
  );
}
