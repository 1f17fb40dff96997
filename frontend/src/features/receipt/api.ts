import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";

export const useReceipt = (action_id: string) =>
  useQuery({
    queryKey: ["receipt", action_id],
    queryFn: () =>
      unwrap(api.GET("/api/v1/actions/{action_id}/receipt", { params: { path: { action_id } } })),
  });
