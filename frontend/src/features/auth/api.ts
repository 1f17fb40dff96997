import { useMutation, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import type { Schemas } from "@/lib/api/types";
import { discardAllDrafts } from "@/lib/drafts";

export const useSignIn = () =>
  useMutation({ mutationFn: (body: Schemas["Credentials"]) => unwrap(api.POST("/auth/sign-in", { body })) });

export const useRedeemLink = () =>
  useMutation({ mutationFn: (body: Schemas["LinkUse"]) => unwrap(api.POST("/auth/link", { body })) });

/** Finds whose link this is, and uses it at once if it needs no password. As a query, it runs only once. */
export const useOpenLink = (token: string) =>
  useQuery({
    queryKey: ["link", token],
    queryFn: async () => {
      const holder = await unwrap(api.POST("/auth/link-holder", { body: { token } }));
      if (!holder.needs_password) await unwrap(api.POST("/auth/link", { body: { token } }));
      return holder;
    },
    staleTime: "static",
    retry: false,
  });

export const useSignOut = () =>
  useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/session")),
    onSuccess() {
      discardAllDrafts();
      // A full load leaves nothing of this person's work in memory.
      location.assign("/sign-in");
    },
  });
