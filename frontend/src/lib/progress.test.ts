import { expect, test } from "vitest";

import type { Action } from "./api/types";
import { leastAdvanced, progressOf } from "./progress";

test.each<[Partial<Action>, string]>([
  [{ state: "approved" }, "Approved"],
  [{ state: "approved", held: true }, "Held"],
  [{ state: "sent", waits_for: "answer" }, "Being carried out"],
  [{ state: "sent", waits_for: "answer", problem: "Too many requests." }, "Not yet confirmed"],
  [{ state: "sent", waits_for: "task" }, "To do by hand"],
  [{ state: "unknown", waits_for: "answer" }, "Not yet confirmed"],
  [{ state: "unknown", waits_for: "settlement" }, "Result unknown"],
  [{ state: "done", waits_for: "payment" }, "Refund pending"],
  [{ state: "done" }, "Done"],
  [{ state: "failed" }, "Failed"],
])("an action that is %o reads %s", (action, name) => {
  const usual = { state: "approved", held: false, waits_for: null, problem: null } as const;
  expect(progressOf({ state: "approved" }, { ...usual, ...action })[0]).toBe(name);
});

test("a proposal with no action speaks for itself", () => {
  expect(progressOf({ state: "denied" }, null)[0]).toBe("Denied");
});

test("a proposal is not done while an earlier action's payment is pending", () => {
  const pending = { state: "done", waits_for: "payment" } as const;
  expect(leastAdvanced([pending, { state: "done", waits_for: null }])).toBe(pending);
});
