import { expect, test } from "vitest";

import { countOf, queryAt, queryOf, TABS } from "./view";

const queryFor = (search: string) => queryOf(new URLSearchParams(search), "me", [{ kind: "escalate" }]);

test("the queue opens on what needs approval, oldest first", () => {
  expect(queryFor("")).toEqual({ status: ["awaiting_approval"], order: "oldest" });
});

test("values that the server would refuse are dropped", () => {
  expect(queryFor("tab=x&intent=x&action=x&order=x")).toEqual(queryFor(""));
});

test("the filter takes any kind that the server lists", () => {
  expect(queryFor("action=escalate").action).toBe("escalate");
});

test("Mine is my unfinished tickets, whatever the assignee filter says", () => {
  expect(queryFor("tab=mine&assignee=you")).toMatchObject({ assignee: "me", unfinished: true });
});

test("the filter for new messages asks only for those that have one", () => {
  expect(queryFor("tab=all&new=yes")).toMatchObject({ status: [], new_message: true });
});

test("the page before is read backwards from its end", () => {
  expect(queryAt({ order: "oldest" }, { before: "51" })).toEqual({ order: "newest", cursor: "51" });
});

test("a tab counts its statuses", () => {
  const counts = {
    by_status: { escalated: 2, needs_attention: 1, awaiting_task: 5, closed: 4 },
    taken_by_me: 0,
    mine: 1,
  };
  expect(TABS.map((tab) => countOf(tab, counts))).toEqual([0, 0, 5, 3, 1, 0, 0, 4, 12]);
});
