import { QueryClientProvider } from "@tanstack/react-query";
import type { ComponentType } from "react";
import { createBrowserRouter } from "react-router";
import { RouterProvider } from "react-router/dom";

import { Loading } from "@/components/ui/loaded";
import { RequireSession } from "@/features/auth/require-session";
import { queryClient } from "@/lib/api/query-client";

import { CrashPage, NotFoundPage } from "./pages/errors";
import { QueuePage } from "./pages/queue";
import { ProviderReturnPage, SignInPage } from "./pages/sign-in";
import { TicketPage } from "./pages/ticket";
import { Shell } from "./shell/shell";

const lazily = (load: () => Promise<{ default: ComponentType }>) => async () => ({
  Component: (await load()).default,
});

const editing = (name: keyof typeof import("./pages/policy-editing")) => async () => ({
  Component: (await import("./pages/policy-editing"))[name],
});

const router = createBrowserRouter([
  { path: "sign-in", Component: SignInPage, ErrorBoundary: CrashPage },
  { path: "sign-in/callback", Component: ProviderReturnPage, ErrorBoundary: CrashPage },
  {
    element: (
      <RequireSession>
        <Shell />
      </RequireSession>
    ),
    ErrorBoundary: CrashPage,
    HydrateFallback: Loading,
    children: [
      { index: true, Component: QueuePage },
      { path: "tickets/:id", Component: TicketPage },
      { path: "receipts/:id", lazy: lazily(() => import("./pages/receipt")) },
      { path: "actions", lazy: lazily(() => import("./pages/open-actions")) },
      { path: "mail", lazy: lazily(() => import("./pages/mail")) },
      { path: "customers", lazy: lazily(() => import("./pages/customers")) },
      { path: "customers/:id", lazy: lazily(() => import("./pages/customer")) },
      { path: "policy", lazy: lazily(() => import("./pages/policy")) },
      { path: "policy/article", lazy: editing("ArticlePage") },
      { path: "policy/figures", lazy: editing("FiguresPage") },
      { path: "policy/voice", lazy: editing("VoicePage") },
      { path: "policy/actions", lazy: editing("OwnActionsPage") },
      { path: "policy/lessons", lazy: editing("LessonsPage") },
      { path: "policy/lessons/new/:ticketId", lazy: editing("NewLessonPage") },
      { path: "policy/edits/:id", lazy: editing("EditPage") },
      { path: "policy/history", lazy: editing("HistoryPage") },
      { path: "policy/history/:version", lazy: editing("VersionPage") },
      { path: "gaps", lazy: lazily(() => import("./pages/gaps")) },
      { path: "gaps/:id", lazy: lazily(() => import("./pages/gap")) },
      { path: "guard", lazy: lazily(() => import("./pages/guard")) },
      { path: "insights", lazy: lazily(() => import("./pages/insights")) },
      { path: "backtests", lazy: lazily(() => import("./pages/backtests")) },
      { path: "backtests/:id", lazy: lazily(() => import("./pages/backtest")) },
      { path: "audit", lazy: lazily(() => import("./pages/audit")) },
      { path: "people", lazy: lazily(() => import("./pages/people")) },
      { path: "*", Component: NotFoundPage },
    ],
  },
]);

export function App() {
  return (
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  );
}
