import { Link } from "react-router";

import { Card } from "@/components/ui/card";
import { Empty } from "@/components/ui/empty";
import { Loaded } from "@/components/ui/loaded";

import { useTicketPage } from "./api";
import { TicketRow } from "./ticket-row";

export function CustomerTickets({ customerId }: { customerId: string }) {
  const page = useTicketPage({ customer_id: customerId, order: "newest", limit: 10 });
  const search = new URLSearchParams({ tab: "all", customer: customerId }).toString();
  return (
    <Card
      title="Tickets"
      flush
      aside={
        page.data?.hasNext && (
          <Link className="link" to={`/?${search}`}>
            See all
          </Link>
        )
      }
    >
      <Loaded query={page}>
        {({ tickets }) =>
          tickets.length > 0 ? (
            <ul className="border-t">
              {tickets.map((ticket) => (
                <TicketRow key={ticket.id} ticket={ticket} search={search} />
              ))}
            </ul>
          ) : (
            <Empty title="No tickets yet" />
          )
        }
      </Loaded>
    </Card>
  );
}
