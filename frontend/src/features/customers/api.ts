import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { keys, queryClient, refresh } from "@/lib/api/query-client";
import type { Customer } from "@/lib/api/types";

const keyOf = (id: string) => [...keys.lists, "customer", id];

const read = (customer_id: string, query: { cursor?: string; invoice_cursor?: string }) =>
  unwrap(api.GET("/api/v1/customers/{customer_id}", { params: { path: { customer_id }, query } }));

export const useCustomer = (customer_id: string) =>
  useInfiniteQuery({
    queryKey: keyOf(customer_id),
    queryFn: ({ pageParam: cursor }) => read(customer_id, { cursor }),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) =>
      pages.reduce((all, { billing }) => ({ ...all, billing: [...all.billing, ...billing] })),
  });

/** The invoices after the customer's first page. None is fetched until it is asked for. */
export const useOlderInvoices = ({ id, next_invoice_cursor }: Customer) =>
  useInfiniteQuery({
    queryKey: [...keyOf(id), "invoices", next_invoice_cursor],
    queryFn: ({ pageParam: invoice_cursor }) => read(id, { invoice_cursor }),
    initialPageParam: next_invoice_cursor ?? "",
    getNextPageParam: (page) => page.next_invoice_cursor,
    select: ({ pages }) => pages.flatMap(({ invoices }) => invoices),
    enabled: false,
    gcTime: 0,
  });

export const useRemoveContact = (customer_id: string) =>
  useMutation({
    mutationFn: (email: string) =>
      unwrap(api.DELETE("/api/v1/contacts", { params: { query: { customer_id, email } } })),
    onSuccess: () => refresh(keyOf(customer_id)),
  });

/** Read afresh each time that it is shown, and only then: it searches every ticket. */
export const useErasurePreview = (customer_id: string) =>
  useQuery({
    queryKey: ["erasure", customer_id],
    queryFn: () => unwrap(api.GET("/api/v1/erasure", { params: { query: { customer_id } } })),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });

export const useErase = (customer_id: string) =>
  useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/erasure", { body: { customer_id } })),
    onSuccess: () => {
      // Or a ticket that was open earlier would show its text again until it had loaded.
      queryClient.removeQueries({ type: "inactive" });
      return refresh(keys.lists);
    },
  });
