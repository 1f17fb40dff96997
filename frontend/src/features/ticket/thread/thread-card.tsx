import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { ErrorNotice } from "@/components/ui/error-notice";
import { Fold } from "@/components/ui/fold";
import { Notice } from "@/components/ui/notice";
import type { Evidence, Message } from "@/lib/api/types";
import { plural } from "@/lib/format";
import { hidesAnything } from "@/lib/reveal";

import { useMail } from "../api";
import { splitThread } from "./thread";
import { ThreadMessage } from "./thread-message";

const hidesText = ({ kind, body }: Message) => kind === "inbound" && hidesAnything(body);

export function ThreadCard({ evidence }: { evidence: Evidence }) {
  const { ticket, messages } = evidence;
  const mail = useMail(ticket.id);
  const { folded, shown } = splitThread(messages);
  const foldsTrouble = mail.data?.deliveries.some(
    ({ message_id, state }) => state !== "sent" && folded.some(({ id }) => id === message_id),
  );
  const list = (part: Message[]) => (
    <ol className="space-y-2">
      {part.map((message) => (
        <ThreadMessage key={message.id} message={message} evidence={evidence} mail={mail.data} />
      ))}
    </ol>
  );

  return (
    <Card
      title="Conversation"
      aside={messages.some(hidesText) && <Badge tone="bad">Hidden text is marked</Badge>}
    >
      {folded.length > 0 && (
        <Fold
          summary={plural(folded.length, "earlier message")}
          startsOpen={folded.some(hidesText) || foldsTrouble}
        >
          {list(folded)}
        </Fold>
      )}
      {list(shown)}
      <ErrorNotice error={mail.error} />
      {ticket.flags.length > 0 && (
        <Notice tone={ticket.flags.some((flag) => flag.severity === "block") ? "bad" : "warn"}>
          <ul aria-label="Flags" className="space-y-1">
            {ticket.flags.map((flag, index) => (
              <li key={index}>{flag.message}</li>
            ))}
          </ul>
        </Notice>
      )}
    </Card>
  );
}
