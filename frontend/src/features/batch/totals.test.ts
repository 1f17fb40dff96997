import { expect, test } from "vitest";

import { totalsOf } from "./totals";

const totals = (...items: [string | null, string | null][]) =>
  totalsOf(items.map(([amount, currency]) => ({ amount, currency }))).map((total) =>
    total.replace(/\s/, " "),
  );

test("each currency has its own total, with its own decimals", () => {
  expect(totals(["0.10", "USD"], ["500", "JPY"], ["0.20", "USD"], ["0.005", "KWD"], ["25", "JPY"])).toEqual([
    "0.30 USD",
    "525 JPY",
    "0.005 KWD",
  ]);
});

test("a total too large for a float keeps its last cent", () => {
  expect(totals(["99999999999999.99", "USD"], ["0.02", "USD"])).toEqual(["100000000000000.01 USD"]);
});

test("an action without an amount adds nothing", () => {
  expect(totals([null, null])).toEqual([]);
});
