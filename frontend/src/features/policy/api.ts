import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";

import { useDebounced } from "@/hooks/use-debounced";
import { api, unwrap } from "@/lib/api/client";
import { companyQuery, policyChangeQuery, statusQuery } from "@/lib/api/company";
import { keys, refresh } from "@/lib/api/query-client";
import type { Schemas } from "@/lib/api/types";

export type EditForm = Schemas["EditForm"];

// Neither files on disk nor a finished replay are announced.
const POLL_MS = 2000;
const ARTICLES = [...keys.policy, "article"];

const refreshAll = () =>
  Promise.all(
    [keys.policy, policyChangeQuery.queryKey, statusQuery.queryKey, companyQuery.queryKey].map(refresh),
  );

export const usePolicyChange = () => useQuery({ ...policyChangeQuery, refetchInterval: POLL_MS });

export const useDecidePolicy = () =>
  useMutation({
    mutationFn: (body: Schemas["PolicyDecision"]) => unwrap(api.POST("/api/v1/policy/decision", { body })),
    onSettled: refreshAll,
  });

export const useArticle = (source: string) =>
  useQuery({
    queryKey: [...ARTICLES, source],
    queryFn: () => unwrap(api.GET("/api/v1/policy/article", { params: { query: { source } } })),
    gcTime: 0,
  });

/** What is wrong with a form, once its author pauses. Null is a form that nobody has changed. */
export function useCheck(form: EditForm | null) {
  const settled = useDebounced(JSON.stringify(form), 300);
  const { data } = useQuery({
    queryKey: [...keys.policy, "check", settled],
    async queryFn() {
      const check = await unwrap(
        api.POST("/api/v1/policy/edits/check", { body: JSON.parse(settled) as EditForm }),
      );
      // A conflict is shown beside what is in force now, which this page may not have heard of yet.
      if (check.code === "edit_conflict") await Promise.all([ARTICLES, companyQuery.queryKey].map(refresh));
      return check;
    },
    enabled: settled !== "null",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return form && settled !== "null" ? data : undefined;
}

/** Proposes a change, and opens it. */
export function useProposing<T>(
  propose: (given: T) => Promise<Schemas["PolicyEdit"]>,
  onProposed?: (id: number) => void,
) {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: propose,
    async onSuccess({ id }) {
      await navigate(`/policy/edits/${id}`);
      onProposed?.(id);
    },
  });
}

export const useProposeEdit = (onProposed?: (id: number) => void) =>
  useProposing((body: EditForm) => unwrap(api.POST("/api/v1/policy/edits", { body })), onProposed);

export const useGoBack = (version: number) =>
  useProposing((way: "undo" | "restore") =>
    unwrap(api.POST(`/api/v1/policy/versions/{version}/${way}`, { params: { path: { version } } })),
  );

export const usePendingEdits = () =>
  useQuery({ queryKey: [...keys.policy, "edits"], queryFn: () => unwrap(api.GET("/api/v1/policy/edits")) });

export const useEdit = (edit_id: number) =>
  useQuery({
    queryKey: [...keys.policy, "edits", edit_id],
    queryFn: () => unwrap(api.GET("/api/v1/policy/edits/{edit_id}", { params: { path: { edit_id } } })),
    refetchInterval: ({ state }) => state.data?.replay.state === "pending" && POLL_MS / 2,
    gcTime: 0,
  });

export const useDecideEdit = ({ id, digest }: Schemas["PolicyEdit"]) =>
  useMutation({
    mutationFn: (decision: Schemas["EditDecision"]["decision"]) =>
      unwrap(
        api.POST("/api/v1/policy/edits/{edit_id}/decision", {
          params: { path: { edit_id: id } },
          body: { digest, decision },
        }),
      ),
    onSettled: refreshAll,
  });

export const useVersions = () =>
  useInfiniteQuery({
    queryKey: [...keys.policy, "versions"],
    queryFn: ({ pageParam: cursor }) =>
      unwrap(api.GET("/api/v1/policy/versions", { params: { query: { cursor } } })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
  });

export const useVersion = (version: number) =>
  useQuery({
    queryKey: [...keys.policy, "versions", version],
    queryFn: () => unwrap(api.GET("/api/v1/policy/versions/{version}", { params: { path: { version } } })),
  });
