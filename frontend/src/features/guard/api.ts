import { useMutation, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { statusQuery } from "@/lib/api/company";
import { keys, refresh } from "@/lib/api/query-client";

// The stream of changes speaks only of tickets, so the rest of this page polls.
const POLLED = { refetchInterval: 2000 };

export const useStatus = () => useQuery({ ...statusQuery, ...POLLED });

export const useWorkers = () =>
  useQuery({ queryKey: ["workers"], queryFn: () => unwrap(api.GET("/api/v1/workers")), ...POLLED });

export const useTrust = () =>
  useQuery({ queryKey: [...keys.lists, "trust"], queryFn: () => unwrap(api.GET("/api/v1/trust")) });

export const useSwitchExecution = () =>
  useMutation({
    mutationFn: (stopped: boolean) => unwrap(api.POST("/api/v1/execution", { body: { stopped } })),
    onSuccess: () => refresh(statusQuery.queryKey),
  });
