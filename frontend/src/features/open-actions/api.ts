import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { keys } from "@/lib/api/query-client";

export const useOpenActions = () =>
  useQuery({
    queryKey: [...keys.lists, "open-actions"],
    queryFn: () => unwrap(api.GET("/api/v1/open-actions")),
  });
