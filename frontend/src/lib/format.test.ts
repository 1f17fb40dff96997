import { expect, test } from "vitest";

import { formatAge, formatDuration } from "./format";

test.each([
  [-5_000, "now"],
  [59_999, "now"],
  [60_000, "1m"],
  [47.9 * 3_600_000, "47h"],
  [48 * 3_600_000, "2d"],
])("an age of %d ms reads %s", (ms, expected) => expect(formatAge(ms)).toBe(expected));

test.each([
  [0.0421, "42 ms"],
  [1.5, "1.5 s"],
  [600, "10 min"],
  [5400, "1.5 h"],
])("%d seconds read %s", (seconds, expected) => expect(formatDuration(seconds)).toBe(expected));
