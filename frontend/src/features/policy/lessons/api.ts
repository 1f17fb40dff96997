import { useMutation, useQuery } from "@tanstack/react-query";

import { api, unwrap } from "@/lib/api/client";
import { keys, refresh } from "@/lib/api/query-client";
import type { Schemas } from "@/lib/api/types";

import { useProposing } from "../api";

const LESSONS = [...keys.policy, "lessons"];

export const useCorrections = () =>
  useQuery({ queryKey: [...LESSONS, "corrections"], queryFn: () => unwrap(api.GET("/api/v1/corrections")) });

export const useDismiss = (ticket_id: string) =>
  useMutation({
    mutationFn: () =>
      unwrap(
        api.POST("/api/v1/tickets/{ticket_id}/correction/dismissal", { params: { path: { ticket_id } } }),
      ),
    onSettled: () => refresh(LESSONS),
  });

export const useLessons = () =>
  useQuery({ queryKey: [...LESSONS, "all"], queryFn: () => unwrap(api.GET("/api/v1/lessons")) });

export const useLesson = (lesson_id: number) =>
  useQuery({
    queryKey: [...LESSONS, lesson_id],
    queryFn: () => unwrap(api.GET("/api/v1/lessons/{lesson_id}", { params: { path: { lesson_id } } })),
  });

export const useLessonDraft = (ticket_id: string) =>
  useQuery({
    queryKey: [...LESSONS, "draft", ticket_id],
    queryFn: () =>
      unwrap(api.GET("/api/v1/tickets/{ticket_id}/lesson-draft", { params: { path: { ticket_id } } })),
    gcTime: 0,
  });

export const useSections = (article: string) =>
  useQuery({
    queryKey: [...LESSONS, "sections", article],
    queryFn: () => unwrap(api.GET("/api/v1/meanings/sections", { params: { query: { article } } })),
    enabled: article !== "",
  });

export const useProposeLesson = () =>
  useProposing((body: Schemas["NewLesson"]) => unwrap(api.POST("/api/v1/lessons", { body })));

export const useTakeBack = () =>
  useProposing((lesson_id: number) =>
    unwrap(api.POST("/api/v1/lessons/{lesson_id}/take-back", { params: { path: { lesson_id } } })),
  );
