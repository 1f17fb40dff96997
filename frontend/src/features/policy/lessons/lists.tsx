import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Loaded } from "@/components/ui/loaded";
import { Time } from "@/components/ui/time";
import { useIsAtLeast } from "@/lib/api/session";
import type { Schemas } from "@/lib/api/types";

import { useCorrections, useDismiss, useLessons, useTakeBack } from "./api";
import { Lesson, TicketLink, Words } from "./lesson";

const ROW = "grid items-start gap-x-6 gap-y-2 border-t px-4 py-3 sm:grid-cols-[minmax(0,1fr)_auto]";

function CorrectionRow({ correction }: { correction: Schemas["Correction"] }) {
  const [dismiss, isLead] = [useDismiss(correction.ticket_id), useIsAtLeast("lead")];
  return (
    <li className={ROW}>
      <div className="min-w-0 space-y-1.5">
        <p className="font-medium">{correction.title}</p>
        <Words text={correction.excerpt} />
        <p className="text-xs text-muted">
          <TicketLink {...correction} />, corrected by {correction.said_by} on{" "}
          <Time at={correction.said_at} />
        </p>
        <ErrorNotice error={dismiss.error} />
      </div>
      {isLead && (
        <div className="flex gap-2">
          <ButtonLink to={`/policy/lessons/new/${correction.ticket_id}`}>Make a lesson</ButtonLink>
          <Button variant="quiet" disabled={dismiss.isPending} onClick={() => dismiss.mutate()}>
            Dismiss
          </Button>
        </div>
      )}
    </li>
  );
}

export function Corrections() {
  return (
    <Card title="Misread tickets" flush>
      <Loaded query={useCorrections()}>
        {(corrections) =>
          corrections.length === 0 ? (
            <Empty title="None waits.">
              Staff can say what a ticket meant when they deny, replace or rewrite.
            </Empty>
          ) : (
            <ul>
              {corrections.map((correction) => (
                <CorrectionRow key={correction.ticket_id} correction={correction} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

function LessonRow({ lesson }: { lesson: Schemas["LessonView"] }) {
  const [takeBack, isLead] = [useTakeBack(), useIsAtLeast("lead")];
  return (
    <li className={ROW}>
      <div className="min-w-0 space-y-1.5">
        <Lesson lesson={lesson} />
        <ErrorNotice error={takeBack.error} />
      </div>
      <div>
        {lesson.edit_id && (
          <ButtonLink to={`/policy/edits/${lesson.edit_id}`}>
            {lesson.state === "waiting" ? "Waits to be accepted" : "Waits to be taken back"}
          </ButtonLink>
        )}
        {isLead && !lesson.edit_id && (
          <Button disabled={takeBack.isPending} onClick={() => takeBack.mutate(lesson.id)}>
            Take back
          </Button>
        )}
      </div>
    </li>
  );
}

export function Lessons() {
  return (
    <Card title="What the agent has been taught" flush>
      <Loaded query={useLessons()}>
        {(lessons) =>
          lessons.length === 0 ? (
            <Empty title="No lesson yet.">Make one from a misread ticket.</Empty>
          ) : (
            <ul>
              {lessons.map((lesson) => (
                <LessonRow key={lesson.id} lesson={lesson} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
