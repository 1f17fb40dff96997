import { queryOptions } from "@tanstack/react-query";
import { createContext, use } from "react";

import { api, unwrap } from "./client";
import type { Schemas } from "./types";

export type Kind = Schemas["KindView"];

/** The kinds of action. The console names none itself, so that a new one needs no change here. */
export const kindsQuery = queryOptions({
  queryKey: ["action-kinds"],
  queryFn: () => unwrap(api.GET("/api/v1/action-kinds")),
});

export const KindsContext = createContext<Kind[]>([]);

export const useKinds = () => use(KindsContext);
