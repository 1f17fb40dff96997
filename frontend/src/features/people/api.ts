import { useMutation, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { peopleQuery } from "@/lib/api/people";
import { keys, refresh } from "@/lib/api/query-client";
import type { Schemas } from "@/lib/api/types";

// Under the people's key, so that both are refreshed when either changes.
const API_KEYS = [...peopleQuery.queryKey, "api-keys"];

export const useInvite = (then: () => void) =>
  useMutation({
    mutationFn: (body: Schemas["NewPerson"]) => unwrap(api.POST("/api/v1/people", { body })),
    onSuccess: () => refresh(peopleQuery.queryKey).then(then),
  });

export const useNewLink = (person_id: string) =>
  useMutation({
    mutationFn: () =>
      unwrap(api.POST("/api/v1/people/{person_id}/link", { params: { path: { person_id } } })),
  });

export const useChangePerson = (person_id: string) =>
  useMutation({
    mutationFn: (body: Schemas["PersonChange"]) =>
      unwrap(api.PATCH("/api/v1/people/{person_id}", { params: { path: { person_id } }, body })),
    onSuccess: () => Promise.all([refresh(peopleQuery.queryKey), refresh(keys.session)]),
  });

export const useResetCode = (person_id: string) =>
  useMutation({
    mutationFn: () =>
      unwrap(api.DELETE("/api/v1/people/{person_id}/code", { params: { path: { person_id } } })),
    onSuccess: () => refresh(peopleQuery.queryKey),
  });

export const useSignInRules = () =>
  useQuery({
    queryKey: [...peopleQuery.queryKey, "sign-in-rules"],
    queryFn: () => unwrap(api.GET("/api/v1/sign-in-rules")),
  });

export const useChangeSignInRules = () =>
  useMutation({
    mutationFn: (body: Schemas["SignInRulesChange"]) => unwrap(api.POST("/api/v1/sign-in-rules", { body })),
    onSuccess: () => refresh(peopleQuery.queryKey),
  });

export const useApiKeys = () =>
  useQuery({ queryKey: API_KEYS, queryFn: () => unwrap(api.GET("/api/v1/keys")) });

export const useCreateKey = (then: () => void) =>
  useMutation({
    mutationFn: (body: Schemas["NewKey"]) => unwrap(api.POST("/api/v1/keys", { body })),
    onSuccess: () => refresh(API_KEYS).then(then),
  });

export const useRevokeKey = (key_id: string) =>
  useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/v1/keys/{key_id}", { params: { path: { key_id } } })),
    onSuccess: () => refresh(API_KEYS),
  });
