import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { MeaningField, meaningIn, valueOfMeaning } from "@/components/meaning-field";
import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/error-notice";
import { SelectField, TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { companyQuery } from "@/lib/api/company";
import type { Schemas } from "@/lib/api/types";

import { useProposeLesson, useSections } from "./api";
import { TicketLink } from "./lesson";

function AnswerFields({ meaning }: { meaning: Schemas["Meaning"] | null }) {
  const company = useQuery(companyQuery);
  const [article, setArticle] = useState(meaning?.article ?? "");
  const [heading, setHeading] = useState(meaning?.section);
  const sections = useSections(article);
  const section = sections.data?.find((each) => each.heading === heading) ?? sections.data?.[0];
  return (
    <>
      <SelectField
        label="The article that answers it"
        name="article"
        value={article}
        onChange={({ target }) => setArticle(target.value)}
      >
        <option value="">Let the agent search</option>
        {company.data?.docs
          .filter((doc) => doc.public)
          .map(({ source, title }) => (
            <option key={source} value={source}>
              {title}
            </option>
          ))}
      </SelectField>
      {section && (
        <>
          <SelectField
            label="Its section"
            hint="A like ticket is answered with this, and nobody reads the reply first."
            name="section"
            value={section.heading}
            onChange={({ target }) => setHeading(target.value)}
          >
            {sections.data?.map((each) => (
              <option key={each.heading} value={each.heading}>
                {each.heading || "The opening"}
              </option>
            ))}
          </SelectField>
          <p className="rounded-md bg-page p-3 whitespace-pre-wrap wrap-anywhere">{section.text}</p>
        </>
      )}
      <ErrorNotice error={company.error ?? sections.error} />
    </>
  );
}

export function LessonForm({ ticketId, draft }: { ticketId: string; draft: Schemas["LessonDraft"] }) {
  const propose = useProposeLesson();
  const [text, setText] = useState(draft.text);
  const [meant, setMeant] = useState(draft.meaning ? valueOfMeaning(draft.meaning) : "");
  const meaning = meaningIn(meant);
  const excess = text.length - draft.max_length;
  return (
    <div className="max-w-2xl">
      <Card
        title="The lesson"
        aside={
          <span>
            From <TicketLink ticket_id={ticketId} ticket_number={draft.ticket_number} />
          </span>
        }
      >
        <Form
          submitLabel="Review the change"
          request={propose}
          isRefused={excess > 0}
          onSubmit={(field) =>
            meaning &&
            propose.mutate({
              ticket_id: ticketId,
              text,
              meaning: { ...meaning, article: field("article"), section: field("section") },
            })
          }
        >
          <TextArea
            label="The customer's words"
            hint="Names, addresses, amounts and dates have been taken out. Remove any that are left, and keep only the request."
            error={excess > 0 ? `Keep only the request: this is ${excess} characters too long.` : undefined}
            value={text}
            onChange={({ target }) => setText(target.value)}
            required
          />
          <MeaningField value={meant} onChange={({ target }) => setMeant(target.value)} required />
          {meaning?.kind === "question" && <AnswerFields meaning={draft.meaning} />}
          <p className="text-muted">
            A lesson changes only how a ticket is read. What is owed, and who signs, stay as the policy says.
          </p>
        </Form>
      </Card>
    </div>
  );
}
