import { useParams } from "react-router";

import { QueueStepper } from "@/features/queue/queue-stepper";
import { TicketScreen } from "@/features/ticket/ticket-screen";

export function TicketPage() {
  const { id = "" } = useParams();
  // The key keeps one ticket's edits and focus from reaching the next.
  return <TicketScreen key={id} id={id} navigation={(ticket) => <QueueStepper number={ticket.number} />} />;
}
