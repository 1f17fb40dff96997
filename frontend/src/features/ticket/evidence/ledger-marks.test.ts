import { expect, test } from "vitest";

import type { Entry } from "@/lib/api/types";

import { excerptOf, markEntries } from "./ledger-marks";

const entry = (id: string, rest: Partial<Entry> = {}) =>
  ({ id, duplicate_of: null, refunds_id: null, ...rest }) as Entry;

const ledger = [
  ...["a", "b", "c", "d", "e"].map((id) => entry(id)),
  entry("refund", { refunds_id: "first" }),
  entry("second", { duplicate_of: "first" }),
  entry("first"),
];

test.each([
  ["second", "first"],
  ["first", "second"],
])("naming the %s of a pair marks the %s as its twin", (named, twin) => {
  const marks = markEntries(ledger, [named], []);
  expect([marks.get(named)?.label, marks.get(twin)?.label, marks.size]).toEqual([
    "In question",
    "Its twin",
    2,
  ]);
});

test("a proposal that names no charge marks nothing", () => {
  expect(markEntries(ledger, [null], [null]).size).toBe(0);
});

test("the excerpt never leaves out an old pair or its refund", () => {
  const shown = excerptOf(ledger, markEntries(ledger, ["second"], []));
  expect(shown.map(({ id }) => id)).toEqual(["a", "b", "c", "d", "refund", "second", "first"]);
});
