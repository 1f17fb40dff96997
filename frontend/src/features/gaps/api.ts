import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { useDebounced } from "@/hooks/use-debounced";
import { api, unwrap } from "@/lib/api/client";
import type { Schemas } from "@/lib/api/types";

const CATCHING_UP_MS = 1000;
const USUAL_MS = 30_000;
// Each trial indexes the articles afresh.
const PAUSE_MS = 800;

export const useGaps = () =>
  useInfiniteQuery({
    queryKey: ["gaps"],
    queryFn: ({ pageParam: cursor }) => unwrap(api.GET("/api/v1/gaps", { params: { query: { cursor } } })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    refetchInterval: ({ state }) => (state.data?.pages[0]?.is_current === false ? CATCHING_UP_MS : USUAL_MS),
    gcTime: 0,
  });

const on = (gap_id: number) => ({ params: { path: { gap_id } } });

/** Read once, so that the text which an article starts from does not change under its writer. */
export const useGap = (id: number) =>
  useQuery({
    queryKey: ["gap", id],
    queryFn: () => unwrap(api.GET("/api/v1/gaps/{gap_id}", on(id))),
    staleTime: Infinity,
    gcTime: 0,
  });

/** What a draft would answer, once its author pauses. Null is a draft that is not worth trying. */
export function useTrial(id: number, article: Schemas["ArticleFields"] | null) {
  const wanted = JSON.stringify(article);
  const settled = useDebounced(wanted, PAUSE_MS);
  const query = useQuery({
    queryKey: ["gap", id, "trial", settled],
    queryFn: () =>
      unwrap(
        api.POST("/api/v1/gaps/{gap_id}/trial", {
          ...on(id),
          body: JSON.parse(settled) as Schemas["ArticleFields"],
        }),
      ),
    enabled: settled !== "null",
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  return {
    trial: article ? query.data : undefined,
    error: article && wanted === settled ? query.error : null,
    isBehind: wanted !== settled || query.isFetching,
  };
}

export function useDismissGap(id: number) {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/gaps/{gap_id}/dismiss", on(id))),
    onSuccess: () => navigate("/gaps"),
  });
}
