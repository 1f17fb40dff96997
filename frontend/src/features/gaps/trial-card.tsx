import { ErrorNotice } from "@/components/ui/error-notice";
import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";

import { useTrial } from "./api";
import { AskingCard } from "./asking-card";

// What the server leaves in place of a personal detail.
const REMOVED = "[removed]";

type Draft = Schemas["ArticleFields"];

function whyNotTried({ needs_a_model }: Schemas["Gap"], draft: Draft) {
  if (needs_a_model)
    return "Only a language model answers in this language, so the draft cannot be tried here.";
  if (!draft.title.trim() || !draft.body.trim())
    return "Write a title and a text to see what they would answer.";
  return draft.public ? null : "An internal article answers nobody. Tick Public.";
}

function verdictOn({ questions, closes_the_gap }: Schemas["Trial"]) {
  const answered = questions.filter(({ answer }) => answer).length;
  const next = closes_the_gap
    ? "Accepting it closes this gap."
    : "Try a heading that asks the question in the customers' words.";
  return `This draft would answer ${answered} of ${questions.length}. ${next}`;
}

export function TrialCard({ gap, draft }: { gap: Schemas["GapToFill"]; draft: Draft }) {
  const whyNot = whyNotTried(gap, draft);
  // The link changes no answer, and may be half typed.
  const { trial, error, isBehind } = useTrial(gap.id, whyNot ? null : { ...draft, url: null });
  const isSettled = trial && !isBehind;
  return (
    <AskingCard gap={gap} trial={trial}>
      {`${draft.title} ${draft.body}`.includes(REMOVED) && (
        <Notice tone="warn">Reword each {REMOVED}, or customers will read it.</Notice>
      )}
      <ErrorNotice error={error} />
      {!error && (
        <Notice role="status" tone={isSettled && trial.closes_the_gap ? "good" : "neutral"}>
          {whyNot ?? (isSettled ? verdictOn(trial) : "Trying the draft on these tickets…")}
        </Notice>
      )}
    </AskingCard>
  );
}
