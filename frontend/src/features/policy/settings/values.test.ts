import { expect, test } from "vitest";

import { changedSettings, withValue } from "./values";

const POLICY = {
  refunds: { window_days: 30, yearly_window_days: null },
  plans: { basic: { price: "9.00", aliases: [] } },
  credits: { outage: [{ from_hours: "2", percent: "10", plans: null }] },
};

test.each([
  [["refunds", "window_days"], " 30 ", []],
  [["refunds", "yearly_window_days"], "", []],
  [["plans", "basic", "aliases"], [""], []],
  [["refunds", "window_days"], "", [{ key: ["refunds", "window_days"], value: null }]],
  [["plans", "basic"], undefined, [{ key: ["plans", "basic"], value: null }]],
  [["plans", "constructor", "price"], "5", [{ key: ["plans", "constructor"], value: { price: "5" } }]],
  [["credits", "outage", 0], undefined, [{ key: ["credits", "outage"], value: [] }]],
  [
    ["credits", "outage", 0, "percent"],
    "15",
    [{ key: ["credits", "outage"], value: [{ from_hours: "2", percent: "15" }] }],
  ],
])("setting %j to %j sends only what differs", (key, value, sent) => {
  expect(changedSettings(POLICY, withValue(POLICY, key, value))).toEqual(sent);
});
