import { queryOptions, useMutation } from "@tanstack/react-query";

import { api, unwrap } from "./client";
import { keys, refresh } from "./query-client";
import type { Delivery } from "./types";

// Polled, since a message that is set aside changes no ticket.
export const mailCountsQuery = queryOptions({
  queryKey: [...keys.mail, "counts"],
  queryFn: () => unwrap(api.GET("/api/v1/mail/counts")),
  staleTime: 10_000,
  refetchInterval: 10_000,
});

export const useChangeDelivery = ({ id, ticket_id }: Delivery) =>
  useMutation({
    mutationFn: (verb: "retry" | "dismiss") =>
      unwrap(
        api.POST(`/api/v1/mail/deliveries/{delivery_id}/${verb}`, { params: { path: { delivery_id: id } } }),
      ),
    onSettled: () => Promise.all([keys.mail, keys.ticket(ticket_id)].map(refresh)),
  });
