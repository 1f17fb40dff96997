import { useInfiniteQuery, useMutation } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { keys, refresh } from "@/lib/api/query-client";

const keyOf = (id: string) => [...keys.lists, "customer", id];

export const useCustomer = (customer_id: string) =>
  useInfiniteQuery({
    queryKey: keyOf(customer_id),
    queryFn: ({ pageParam: cursor }) =>
      unwrap(
        api.GET("/api/v1/customers/{customer_id}", { params: { path: { customer_id }, query: { cursor } } }),
      ),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) =>
      pages.reduce((all, { billing }) => ({ ...all, billing: [...all.billing, ...billing] })),
  });

export const useRemoveContact = (customer_id: string) =>
  useMutation({
    mutationFn: (email: string) =>
      unwrap(api.DELETE("/api/v1/contacts", { params: { query: { customer_id, email } } })),
    onSuccess: () => refresh(keyOf(customer_id)),
  });
