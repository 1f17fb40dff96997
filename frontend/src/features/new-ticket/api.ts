import { useMutation } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import type { Schemas } from "@/lib/api/types";

export const useCreateTicket = (onSuccess: () => void) =>
  useMutation({
    mutationFn: (body: Schemas["NewTicket"]) => unwrap(api.POST("/api/v1/tickets", { body })),
    onSuccess,
  });
