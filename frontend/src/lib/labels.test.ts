import { expect, test } from "vitest";

import { eventName } from "./labels";

test.each([
  ["action.done", {}, "Action done"],
  ["action.done", { pending: true }, "Refund pending"],
  ["action.failed", { late: true }, "Refund failed after all"],
  ["action.unknown", {}, "Action not yet confirmed"],
])("the event %s with %o reads %s", (event, data, name) => expect(eventName(event, data)).toBe(name));
