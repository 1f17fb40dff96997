import { expect, test } from "vitest";

import { formatAge, formatDuration, formatSize } from "./format";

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

test.each([
  [1, "1 byte"],
  [1536, "2 KB"],
  [1023 * 1024, "1.0 MB"],
  [26_214_400, "25.0 MB"],
])("%d bytes read %s", (bytes, expected) => expect(formatSize(bytes)).toBe(expected));
