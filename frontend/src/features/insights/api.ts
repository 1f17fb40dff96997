import { keepPreviousData, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";

export const useInsights = (days: number) =>
  useQuery({
    queryKey: ["insights", days],
    queryFn: () => unwrap(api.GET("/api/v1/insights", { params: { query: { days } } })),
    placeholderData: keepPreviousData,
  });

export const paymentsAddress = (days: number) => `/api/v1/insights/export?days=${days}`;
