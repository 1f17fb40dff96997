import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useAllDrafts } from "@/hooks/use-draft";
import { discardDraft, draftsOf } from "@/lib/drafts";

import { useTicketDialog } from "../dialogs";
import { DRAFT_NAMES } from "../drafts";
import { useReplying } from "../replying/replying";

// The fields whose names start so are chosen from a list, not typed.
const CHOICES = ["choice", "to", "role"];

/** What was typed into a form and not sent. The form itself may be out of reach by now. */
export function UnsentCard({ ticketId }: { ticketId: string }) {
  const drafts = [...useAllDrafts()];
  const isReplying = useReplying().isOpen;
  const forms = Object.entries(DRAFT_NAMES).filter(([form]) => !(isReplying && form === "reply"));
  const unsent = forms.flatMap(([form, title]) =>
    drafts.flatMap(([name, fields]) => {
      const texts = Object.entries(fields).filter(
        ([field, text]) => text?.trim() && !CHOICES.includes(field.split(".")[0] ?? ""),
      );
      return name.startsWith(`${draftsOf(ticketId)}${form}/`) && texts.length > 0
        ? { name, title, texts }
        : [];
    }),
  );
  if (useTicketDialog().isOpen || unsent.length === 0) return null;
  return (
    <Card title="Your drafts" aside="Kept in this browser">
      {unsent.map(({ name, title, texts }) => (
        <div key={name}>
          <div className="-mr-2 flex items-center justify-between">
            <h3 className="font-medium">{title}</h3>
            <Button variant="quiet" aria-label={`Discard draft: ${title}`} onClick={() => discardDraft(name)}>
              Discard
            </Button>
          </div>
          {texts.map(([field, text]) => (
            <p key={field} dir="auto" className="mt-1 border-l-2 pl-2 whitespace-pre-wrap">
              {text}
            </p>
          ))}
        </div>
      ))}
    </Card>
  );
}
