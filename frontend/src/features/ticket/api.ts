import { keepPreviousData, useIsMutating, useMutation, useQuery } from "@tanstack/react-query";
import { use, useEffect, useRef } from "react";

import { api, unwrap } from "@/lib/api/client";
import { keys, refresh } from "@/lib/api/query-client";
import type { Schemas, Ticket } from "@/lib/api/types";

import { AcceptTermsContext } from "./use-review";

const on = (ticket_id: string) => ({ params: { path: { ticket_id } } });

export const useEvidence = (id: string) =>
  useQuery({
    queryKey: [...keys.ticket(id), "evidence"],
    queryFn: async () => {
      const evidence = await unwrap(api.GET("/api/v1/tickets/{ticket_id}/evidence", on(id)));
      return { ...evidence, clockAheadMs: Date.now() - Date.parse(evidence.now) };
    },
    // Nobody should judge from what a ticket looked like when they last opened it.
    gcTime: 0,
  });

export type LoadedEvidence = NonNullable<ReturnType<typeof useEvidence>["data"]>;

/**
 * The stream names only the ticket that changed, and a message on another of the customer's bears on this one.
 * So this follows the list of their tickets, which costs far less than the evidence, and refreshes when that changes.
 */
export function useNewsOfTheCustomer(ticket: Ticket) {
  const query = { customer_id: ticket.customer?.id, order: "newest", limit: 20 } as const;
  const { data } = useQuery({
    queryKey: [...keys.lists, "of-customer", query],
    queryFn: () => unwrap(api.GET("/api/v1/tickets", { params: { query } })),
    enabled: ticket.customer !== null,
    gcTime: 0,
  });
  const news = data?.items
    .map(({ id, proposal, updated_at }) => (id === ticket.id ? proposal?.warnings : updated_at))
    .join();
  const lastNews = useRef(news);
  useEffect(() => {
    if (lastNews.current !== undefined && lastNews.current !== news) void refresh(keys.ticket(ticket.id));
    lastNews.current = news;
  }, [news, ticket.id]);
}

/** A copy can wait by itself once its reply has left. */
const isOnItsWay = ({ state, sent_at, copies }: Schemas["DeliveryView"]) =>
  state === "queued" || (sent_at !== null && copies.some((copy) => copy.state === "queued"));

export const useMail = (id: string) =>
  useQuery({
    queryKey: [...keys.ticket(id), "mail"],
    queryFn: () => unwrap(api.GET("/api/v1/tickets/{ticket_id}/mail", on(id))),
    // A mail that goes out does not change its ticket, so the stream says nothing of it.
    refetchInterval: ({ state }) => state.data?.deliveries.some(isOnItsWay) && 2000,
    gcTime: 0,
  });

export const usePreview = (id: string, body: Schemas["Edits"], enabled: boolean) =>
  useQuery({
    queryKey: [...keys.ticket(id), "preview", body],
    queryFn: () => unwrap(api.POST("/api/v1/tickets/{ticket_id}/preview", { ...on(id), body })),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled,
  });

export const useChoices = (id: string) =>
  useQuery({
    queryKey: [...keys.ticket(id), "choices"],
    queryFn: () => unwrap(api.GET("/api/v1/tickets/{ticket_id}/choices", on(id))),
    gcTime: 0,
  });

export const checkProposal = (id: string, body: Schemas["NewProposal"]) =>
  unwrap(api.POST("/api/v1/tickets/{ticket_id}/proposal-check", { ...on(id), body }));

export const checkRevision = (id: string, body: Schemas["Revision"]) =>
  unwrap(api.POST("/api/v1/tickets/{ticket_id}/revision-check", { ...on(id), body }));

export const useIsChanging = (id: string) => useIsMutating({ mutationKey: keys.ticket(id) }) > 0;

/**
 * A change to a ticket. It stays pending until the screen shows the result, or what stood in its way.
 * `then` follows a success even if its caller has left the screen, which a callback given to `mutate` does not.
 */
function useChange<Input, Output>(
  id: string,
  send: (input: Input) => Promise<Output>,
  then?: (output: Output) => void,
) {
  return useMutation({
    mutationKey: keys.ticket(id),
    mutationFn: send,
    onSettled: async (output, error) => {
      if (error && !error.isRefusal) return;
      await refresh(keys.ticket(id));
      if (output) then?.(output);
    },
  });
}

/** A change to what waits at the gate. The person made it, so they need no warning of it. */
function useGateChange<Input>(id: string, send: (input: Input) => Promise<Ticket>, then?: () => void) {
  const accept = use(AcceptTermsContext);
  return useChange(id, send, (ticket) => {
    accept(ticket);
    then?.();
  });
}

export const useDecide = (id: string, then?: () => void) =>
  useGateChange(
    id,
    (body: Schemas["NewDecision"]) =>
      unwrap(api.POST("/api/v1/tickets/{ticket_id}/decision", { ...on(id), body })),
    then,
  );

export const useUndo = (id: string) =>
  useGateChange(id, (body: Schemas["OnProposal"]) =>
    unwrap(api.POST("/api/v1/tickets/{ticket_id}/undo", { ...on(id), body })),
  );

export const usePropose = (id: string, then?: () => void) =>
  useGateChange(
    id,
    (body: Schemas["NewProposal"]) =>
      unwrap(api.POST("/api/v1/tickets/{ticket_id}/proposals", { ...on(id), body })),
    then,
  );

export const useRevise = (id: string, then?: () => void) =>
  useGateChange(
    id,
    (body: Schemas["Revision"]) =>
      unwrap(api.POST("/api/v1/tickets/{ticket_id}/revision", { ...on(id), body })),
    then,
  );

export const useRevert = (id: string) =>
  useGateChange(id, (action_id: string) =>
    unwrap(
      api.POST("/api/v1/tickets/{ticket_id}/actions/{action_id}/revert", {
        params: { path: { ticket_id: id, action_id } },
      }),
    ),
  );

export const usePickCustomer = (id: string) =>
  useGateChange(id, (body: Schemas["Pick"]) =>
    unwrap(api.POST("/api/v1/tickets/{ticket_id}/customer", { ...on(id), body })),
  );

export const useVouch = (id: string, then?: () => void) =>
  useGateChange(
    id,
    (body: Schemas["Vouch"]) => unwrap(api.POST("/api/v1/tickets/{ticket_id}/vouch", { ...on(id), body })),
    then,
  );

export const useTake = (id: string) =>
  useGateChange(id, (body: Schemas["Taking"]) =>
    unwrap(api.POST("/api/v1/tickets/{ticket_id}/take", { ...on(id), body })),
  );

export const useAssign = (id: string) =>
  useChange(id, (body: Schemas["Assignment"]) =>
    unwrap(api.POST("/api/v1/tickets/{ticket_id}/assignee", { ...on(id), body })),
  );

export const useAddNote = (id: string, then?: () => void) =>
  useChange(
    id,
    (body: Schemas["NewNote"]) => unwrap(api.POST("/api/v1/tickets/{ticket_id}/notes", { ...on(id), body })),
    then,
  );

export const useReply = (id: string, then?: () => void) =>
  useChange(
    id,
    (body: Schemas["NewReply"]) =>
      unwrap(api.POST("/api/v1/tickets/{ticket_id}/replies", { ...on(id), body })),
    then,
  );

export const useSendDraft = (id: string) =>
  useChange(id, () => unwrap(api.POST("/api/v1/tickets/{ticket_id}/send-draft", on(id))));

export const useSettle = (id: string, action_id: string, then?: () => void) =>
  useChange(
    id,
    (body: Schemas["Settlement"]) =>
      unwrap(api.POST("/api/v1/actions/{action_id}/settlement", { params: { path: { action_id } }, body })),
    then,
  );

export const useClose = (id: string) =>
  useChange(id, (proposalId: string | null) =>
    unwrap(api.POST("/api/v1/closures", { body: { ticket_ids: [id], proposal_ids: { [id]: proposalId } } })),
  );

export const useSaveEvalCase = (id: string) =>
  useChange(id, (body: Schemas["NewEvalCase"]) =>
    unwrap(api.POST("/api/v1/tickets/{ticket_id}/eval-case", { ...on(id), body })),
  );

export const useCorrect = (id: string) =>
  useChange(id, (body: Schemas["Meant"]) =>
    unwrap(api.POST("/api/v1/tickets/{ticket_id}/correction", { ...on(id), body })),
  );
