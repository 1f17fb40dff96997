import { expect, test } from "vitest";

import { axisTop, percent, stack } from "./scale";

test.each([
  [0, 2],
  [1, 2],
  [7, 8],
  [81, 100],
  [0.03, 0.04],
])("an axis for %d ends at %d", (largest, top) => {
  expect(axisTop(largest)).toBeCloseTo(top);
});

test("stacked parts follow each other", () => {
  expect(stack([1, 3], 8)).toEqual([
    { start: 0, length: 12.5 },
    { start: 12.5, length: 37.5 },
  ]);
});

test("a share of nothing is not zero", () => expect(percent(0, 0)).toBe("–"));

test("a negative part hangs below zero, and lifts no other part", () => {
  expect(stack([20, -10, 30], 100)).toEqual([
    { start: 0, length: 20 },
    { start: -10, length: 10 },
    { start: 20, length: 30 },
  ]);
});
