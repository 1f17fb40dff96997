import { keepPreviousData, queryOptions, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";

import { api, unwrap } from "@/lib/api/client";
import { keys, refresh } from "@/lib/api/query-client";
import type { Ticket, TicketQuery } from "@/lib/api/types";

import { type Place, queryAt } from "./view";

export async function fetchPage(query: TicketQuery, place: Place) {
  const page = await unwrap(api.GET("/api/v1/tickets", { params: { query: queryAt(query, place) } }));
  const goesOn = page.next_cursor !== null;
  return place.before
    ? { tickets: page.items.toReversed(), hasPrevious: goesOn, hasNext: true }
    : { tickets: page.items, hasPrevious: Boolean(place.after), hasNext: goesOn };
}

const pageQuery = (query: TicketQuery, place: Place) =>
  queryOptions({
    queryKey: [...keys.lists, "tickets", query, place.after ?? null, place.before ?? null],
    queryFn: () => fetchPage(query, place),
  });

export const useTicketPage = (query: TicketQuery, place: Place = {}) =>
  useQuery({ ...pageQuery(query, place), placeholderData: keepPreviousData });

/** Fetches the page after ticket `number` ahead of time, so that turning to it does not wait. */
export function usePrefetchAfter(query: TicketQuery, number: number | undefined) {
  const client = useQueryClient();
  const prefetch = useEffectEvent((after: string) => void client.prefetchQuery(pageQuery(query, { after })));
  useEffect(() => {
    if (number !== undefined) prefetch(String(number));
  }, [number]);
}

export const useCounts = () =>
  useQuery({ queryKey: [...keys.lists, "counts"], queryFn: () => unwrap(api.GET("/api/v1/ticket-counts")) });

export const useCloseTickets = () =>
  useMutation({
    mutationFn: (tickets: Ticket[]) => {
      const proposal_ids = Object.fromEntries(
        tickets.map(({ id, status, proposal }) => [
          id,
          status === "awaiting_approval" && proposal ? proposal.id : null,
        ]),
      );
      return unwrap(
        api.POST("/api/v1/closures", { body: { ticket_ids: Object.keys(proposal_ids), proposal_ids } }),
      );
    },
    onSuccess: () => void refresh(keys.lists),
  });
