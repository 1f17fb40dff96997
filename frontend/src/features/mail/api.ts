import { useInfiniteQuery, useMutation } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { keys, refresh } from "@/lib/api/query-client";

type Page<Item> = { items: Item[]; next_cursor: string | null };

// Polled, since mail can go out or be set aside without changing a ticket.
const useList = <Item>(name: string, read: (cursor: string) => Promise<Page<Item>>) =>
  useInfiniteQuery({
    queryKey: [...keys.mail, name],
    queryFn: ({ pageParam }) => read(pageParam),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval: 5000,
  });

export const useUndelivered = () =>
  useList("deliveries", (cursor) =>
    unwrap(api.GET("/api/v1/mail/deliveries", { params: { query: { cursor } } })),
  );

export const useSetAside = () =>
  useList("set-aside", (cursor) =>
    unwrap(api.GET("/api/v1/mail/set-aside", { params: { query: { cursor } } })),
  );

export const useDismissSetAside = (mail_id: string) =>
  useMutation({
    mutationFn: () =>
      unwrap(api.DELETE("/api/v1/mail/set-aside/{mail_id}", { params: { path: { mail_id } } })),
    onSuccess: () => refresh(keys.mail),
  });
