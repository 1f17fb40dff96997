import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { keys } from "@/lib/api/query-client";

/** The refund of a charge that is too old to be among a ticket's choices. */
export const useOlderCharge = (ticket_id: string, charge_id: string) =>
  useQuery({
    queryKey: [...keys.ticket(ticket_id), "choices", charge_id],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/tickets/{ticket_id}/choices", {
          params: { path: { ticket_id }, query: { charge_id } },
        }),
      ),
    enabled: charge_id !== "",
    gcTime: 0,
  });
