import { useMutation } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { statusQuery } from "@/lib/api/company";
import { modesQuery } from "@/lib/api/modes";
import { refresh } from "@/lib/api/query-client";
import type { Schemas } from "@/lib/api/types";

export const useChangeModes = () =>
  useMutation({
    mutationFn: (body: Schemas["ModeChange"]) => unwrap(api.POST("/api/v1/modes", { body })),
    onSuccess: () => Promise.all([modesQuery, statusQuery].map(({ queryKey }) => refresh(queryKey))),
  });
