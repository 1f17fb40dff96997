import { Link } from "react-router";

import { RevealedText } from "@/components/revealed-text";
import { Badge } from "@/components/ui/badge";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import type { Schemas } from "@/lib/api/types";

import { useLesson } from "./api";

export function Words({ text }: { text: string }) {
  return (
    <blockquote dir="auto" className="border-l-2 pl-3 wrap-anywhere">
      <RevealedText text={text} />
    </blockquote>
  );
}

export const TicketLink = ({ ticket_id, ticket_number }: { ticket_id: string; ticket_number: number }) => (
  <Link className="underline underline-offset-2" to={`/tickets/${ticket_id}`}>
    #{ticket_number}
  </Link>
);

export function Lesson({ lesson }: { lesson: Schemas["LessonView"] }) {
  return (
    <div className="min-w-0 space-y-1.5">
      <p className="font-medium">{lesson.title}</p>
      {lesson.text && <Words text={lesson.text} />}
      {lesson.problem && <Notice tone="warn">It has no effect. {lesson.problem}</Notice>}
      <p className="text-xs text-muted">
        Lesson {lesson.id}, made by {lesson.author} from <TicketLink {...lesson} />
      </p>
    </div>
  );
}

/** Stands for the diff of a lesson's file, which holds only a digest of its words. */
export function ChangedLesson({ id, isRemoved }: { id: number; isRemoved: boolean }) {
  return (
    <figure className="space-y-2 rounded-md border p-3">
      <figcaption>
        <Badge tone={isRemoved ? "bad" : "good"}>{isRemoved ? "Lesson taken back" : "New lesson"}</Badge>
      </figcaption>
      <Loaded query={useLesson(id)}>{(lesson) => <Lesson lesson={lesson} />}</Loaded>
    </figure>
  );
}
