import { useMutation, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { keys, refresh } from "@/lib/api/query-client";
import type { Schemas } from "@/lib/api/types";
import { discardAllDrafts } from "@/lib/drafts";

import { keepReturnPath } from "./return-path";

// A query that failed would run again when the tab gets the focus, and lose its first answer.
const ONLY_ONCE = {
  staleTime: "static",
  retry: false,
  refetchOnWindowFocus: false,
  refetchOnReconnect: false,
} as const;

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
    ...ONLY_ONCE,
  });

function leaveFor({ url }: Schemas["ProviderAddress"], returnTo?: string) {
  keepReturnPath(returnTo);
  location.assign(url);
}

export const useGoToProvider = (returnTo?: string) =>
  useMutation({
    mutationFn: (body: Schemas["ProviderStart"]) => unwrap(api.POST("/auth/provider/start", { body })),
    onSuccess: (address) => leaveFor(address, returnTo),
  });

export const useConnectProvider = () =>
  useMutation({
    mutationFn: (body: Schemas["OwnPassword"]) => unwrap(api.POST("/api/v1/session/provider", { body })),
    onSuccess: (address) => leaveFor(address, location.pathname + location.search),
  });

/** As a query, it runs only once. */
export const useFinishAtProvider = (body: Schemas["ProviderAnswer"]) =>
  useQuery({
    queryKey: ["provider", body],
    queryFn: () => unwrap(api.POST("/auth/provider/finish", { body })).then(() => true),
    ...ONLY_ONCE,
  });

export const useBeginCode = () =>
  useMutation({
    mutationFn: (body: Schemas["OwnPassword"]) => unwrap(api.POST("/api/v1/session/code", { body })),
  });

export const useConfirmCode = () =>
  useMutation({
    mutationFn: (body: Schemas["OwnCode"]) => unwrap(api.POST("/api/v1/session/code/confirmation", { body })),
    onSuccess: () => refresh(keys.session),
  });

export const useRemoveCode = () =>
  useMutation({
    mutationFn: (body: Schemas["CodeRemoval"]) => unwrap(api.POST("/api/v1/session/code/removal", { body })),
    onSuccess: () => refresh(keys.session),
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
