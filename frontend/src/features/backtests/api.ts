import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { refresh } from "@/lib/api/query-client";
import type { Schemas } from "@/lib/api/types";

export type Backtest = Schemas["Backtest"];
export type Report = Schemas["Report"];
export type Result = Schemas["Result"];

const KEY = ["backtests"];
const POLL_MS = 1000;
const MOST_MEGABYTES = 200;

export const isUnderWay = ({ state }: Pick<Backtest, "state">) =>
  ["reading", "queued", "running"].includes(state);

const at = (id: string) => ({ path: { backtest_id: id } });
const onSuccess = () => refresh(KEY);

export const useBacktests = () =>
  useQuery({
    queryKey: [...KEY, "list"],
    queryFn: () => unwrap(api.GET("/api/v1/backtests")),
    refetchInterval: ({ state }) => state.data?.items.some(isUnderWay) && POLL_MS,
  });

export const useBacktest = (id: string) =>
  useQuery({
    queryKey: [...KEY, id],
    queryFn: () => unwrap(api.GET("/api/v1/backtests/{backtest_id}", { params: at(id) })),
    refetchInterval: ({ state }) => state.data && isUnderWay(state.data) && POLL_MS,
  });

export const useResults = (id: string, figure: string) =>
  useInfiniteQuery({
    queryKey: [...KEY, id, figure],
    queryFn: ({ pageParam }) =>
      unwrap(
        api.GET("/api/v1/backtests/{backtest_id}/tickets", {
          params: { ...at(id), query: { figure, cursor: pageParam } },
        }),
      ),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });

/** A browser that is refused in the middle of an upload shows only a lost connection. */
export const whyNotUpload = (file: File | undefined) =>
  file && file.size > MOST_MEGABYTES * 2 ** 20
    ? `The file is over ${MOST_MEGABYTES} MB. Export a shorter time.`
    : null;

export const useUpload = () =>
  useMutation({
    mutationFn: (file: File) =>
      unwrap(
        api.POST("/api/v1/backtests", {
          params: { query: { name: file.name } },
          headers: { "Content-Type": "application/octet-stream" },
          body: file.name,
          bodySerializer: () => file,
        }),
      ),
    onSuccess,
  });

export const useReadHelpdesk = () =>
  useMutation({
    mutationFn: (body: Schemas["HelpdeskDays"]) =>
      unwrap(api.POST("/api/v1/backtests/from-helpdesk", { body })),
    onSuccess,
  });

export const useRun = (id: string) =>
  useMutation({
    mutationFn: (engine: Backtest["engine"]) =>
      unwrap(api.POST("/api/v1/backtests/{backtest_id}/run", { params: at(id), body: { engine } })),
    onSuccess,
  });

export const usePause = (id: string) =>
  useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/backtests/{backtest_id}/pause", { params: at(id) })),
    onSuccess,
  });

export const useDelete = (id: string) =>
  useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/backtests/{backtest_id}", { params: at(id) })),
  });
