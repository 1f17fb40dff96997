import { useMutation, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { keys, refresh } from "@/lib/api/query-client";
import { useIsAtLeast } from "@/lib/api/session";
import type { Ticket } from "@/lib/api/types";

export type Proposed = Ticket & { proposal: NonNullable<Ticket["proposal"]> };

export const useBatch = () =>
  useQuery({
    queryKey: [...keys.lists, "batch"],
    queryFn: () => unwrap(api.GET("/api/v1/batch")),
    select: (tickets) => tickets.filter((ticket): ticket is Proposed => ticket.proposal !== null),
    enabled: useIsAtLeast("agent"),
    gcTime: 0,
  });

export const useApproveBatch = () =>
  useMutation({
    mutationFn: (proposal_ids: string[]) => unwrap(api.POST("/api/v1/batch", { body: { proposal_ids } })),
    onSettled: () => void refresh(keys.lists),
  });
