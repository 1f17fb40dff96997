import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api, unwrap } from "@/lib/api/client";
import type { Schemas } from "@/lib/api/types";

// `crypto.randomUUID` exists only on HTTPS and localhost.
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Sending the same ticket again after a lost answer gives the same ticket, not a second one. */
export function useCreateTicket() {
  const [key, setKey] = useState(randomKey);
  return useMutation({
    mutationFn: (body: Schemas["NewTicket"]) =>
      unwrap(api.POST("/api/v1/tickets", { body, params: { header: { "idempotency-key": key } } })),
    onError: (error) => error.isRefusal && setKey(randomKey()),
  });
}
