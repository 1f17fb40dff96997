/** What the address says about the queue, and the requests that follow from it. */

import type { Kind } from "@/lib/api/kinds";
import type { Schemas, Status, TicketQuery } from "@/lib/api/types";

export interface Tab {
  id: string;
  name: string;
  /** Empty for any status. */
  statuses: Status[];
  /** Work that waits is oldest first, and work that is over is newest first. */
  order: "oldest" | "newest";
  empty: string;
}

export const TABS: [Tab, ...Tab[]] = [
  {
    id: "approval",
    name: "Needs approval",
    statuses: ["awaiting_approval"],
    order: "oldest",
    empty: "Nothing is waiting for approval",
  },
  {
    id: "identity",
    name: "Needs identity",
    statuses: ["needs_identity"],
    order: "oldest",
    empty: "No ticket is waiting for a customer",
  },
  {
    id: "tasks",
    name: "Tasks",
    statuses: ["awaiting_task"],
    order: "oldest",
    empty: "Nothing is waiting to be done by hand",
  },
  {
    id: "person",
    name: "With a person",
    statuses: ["escalated", "needs_attention"],
    order: "oldest",
    empty: "Nothing has been handed to a person",
  },
  { id: "mine", name: "Mine", statuses: [], order: "oldest", empty: "No ticket is waiting for you" },
  {
    id: "working",
    name: "Working",
    statuses: ["queued", "working", "executing"],
    order: "oldest",
    empty: "The agent has nothing to do",
  },
  { id: "denied", name: "Denied", statuses: ["denied"], order: "newest", empty: "No ticket stands denied" },
  {
    id: "done",
    name: "Done",
    statuses: ["resolved", "executed", "closed"],
    order: "newest",
    empty: "Nothing is done yet",
  },
  { id: "all", name: "All", statuses: [], order: "newest", empty: "There are no tickets yet" },
];

export const INTENTS = ["billing", "technical", "account", "general"] as const;
export const FILTERS = ["q", "intent", "action", "assignee", "flagged", "new", "customer"];

const oneOf = <T extends string>(values: readonly T[], given: string | null) =>
  values.find((value) => value === given);

export const tabOf = (params: URLSearchParams) => TABS.find((tab) => tab.id === params.get("tab")) ?? TABS[0];

export function queryOf(params: URLSearchParams, myId: string, kinds: Pick<Kind, "kind">[]): TicketQuery {
  const tab = tabOf(params);
  return {
    status: tab.statuses,
    order: oneOf(["oldest", "newest"] as const, params.get("order")) ?? tab.order,
    q: params.get("q") ?? undefined,
    intent: oneOf(INTENTS, params.get("intent")),
    action: oneOf(
      kinds.map(({ kind }) => kind),
      params.get("action"),
    ),
    flagged: params.has("flagged") ? params.get("flagged") === "yes" : undefined,
    new_message: params.has("new") || undefined,
    assignee: params.get("assignee") ?? undefined,
    customer_id: params.get("customer") ?? undefined,
    ...(tab.id === "mine" && { assignee: myId, unfinished: true }),
  };
}

/** A place in the queue, by ticket number. With neither, its start. */
export interface Place {
  after?: string | null;
  before?: string | null;
}

/** The server pages only forwards, so going back is going forwards in the other order. */
export function queryAt(query: TicketQuery, { after, before }: Place): TicketQuery {
  if (before) return { ...query, cursor: before, order: query.order === "newest" ? "oldest" : "newest" };
  return { ...query, cursor: after ?? undefined };
}

export function countOf(tab: Tab, counts: Schemas["Counts"]) {
  if (tab.id === "mine") return counts.mine;
  const statuses = tab.statuses.length > 0 ? tab.statuses : Object.keys(counts.by_status);
  return statuses.reduce((sum, status) => sum + (counts.by_status[status] ?? 0), 0);
}
