import { Link } from "react-router";

import { DeliveryState } from "@/components/delivery-state";
import { Time } from "@/components/ui/time";

import { useUndelivered } from "./api";
import { ListCard } from "./list-card";

export function UndeliveredCard() {
  return (
    <ListCard title="Replies not delivered" empty="No reply is waiting or stuck" query={useUndelivered()}>
      {(delivery) => (
        <>
          <p className="flex items-baseline justify-between gap-3">
            <Link className="link font-medium" to={`/tickets/${delivery.ticket_id}?tab=all`}>
              Reply on #{delivery.ticket_number}
            </Link>
            <span className="text-xs text-muted">
              <Time at={delivery.created_at} />
            </span>
          </p>
          <DeliveryState delivery={delivery} />
        </>
      )}
    </ListCard>
  );
}
