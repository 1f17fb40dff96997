import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { keys, refresh } from "@/lib/api/query-client";
import type { TicketQuery } from "@/lib/api/types";

import { type Place, queryAt } from "./view";

export async function fetchPage(query: TicketQuery, place: Place) {
  const page = await unwrap(api.GET("/api/v1/tickets", { params: { query: queryAt(query, place) } }));
  const goesOn = page.next_cursor !== null;
  return place.before
    ? { tickets: page.items.toReversed(), hasPrevious: goesOn, hasNext: true }
    : { tickets: page.items, hasPrevious: Boolean(place.after), hasNext: goesOn };
}

export const useTicketPage = (query: TicketQuery, place: Place = {}) =>
  useQuery({
    queryKey: [...keys.lists, "tickets", query, place],
    queryFn: () => fetchPage(query, place),
    placeholderData: keepPreviousData,
  });

export const useCounts = () =>
  useQuery({ queryKey: [...keys.lists, "counts"], queryFn: () => unwrap(api.GET("/api/v1/ticket-counts")) });

export const useCloseTickets = () =>
  useMutation({
    mutationFn: (ticket_ids: string[]) => unwrap(api.POST("/api/v1/closures", { body: { ticket_ids } })),
    onSuccess: () => void refresh(keys.lists),
  });
