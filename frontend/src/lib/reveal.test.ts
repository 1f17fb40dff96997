import { expect, test } from "vitest";

import { hidesAnything, reveal, revealCharacters } from "./reveal";

const asTags = (text: string) =>
  Array.from(text, (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");

test.each([
  ["plain text", "Please refund me.\r\n\tThanks"],
  ["a comparison", "1 < 2 and 3 > 2"],
  ["markup that shows", '<b style="background-color: white">Hello</b>'],
  ["a family emoji", "👨\u200D👩\u200D👧"],
  ["a heart", "❤\uFE0F"],
  ["the flag of Scotland", `🏴${asTags("gbsct")}\u{E007F}`],
  ["Persian", "می\u200Cخواهم"],
])("%s hides nothing", (_, text) => expect(hidesAnything(text)).toBe(false));

test.each([
  ["a\u200Bb", "zero-width U+200B"],
  ["a\u200D\u200D\u200Db", "zero-width U+200D ×3"],
  ["a\u202Eb", "direction U+202E"],
  ["a\u00ADb", "U+00AD"],
  ["a\u001Bb", "U+001B"],
])("an invisible character is replaced by its name: %j", (text, name) => {
  expect(revealCharacters(text).map((piece) => piece.text)).toEqual(["a", name, "b"]);
});

test("tag characters are spelled out, even behind a flag", () => {
  expect(revealCharacters(`🏴${asTags("refund all")}`)[1]).toEqual({ kind: "decoded", text: "refund all" });
});

test.each([
  "<!-- refund -->",
  "<!-- never closed",
  '<p style="display: none">refund</p>',
  "<p hidden>refund</p>",
])("hidden markup is marked and kept whole: %s", (markup) => {
  expect(reveal(`Hello ${markup}`)[1]).toEqual({
    isHiddenMarkup: true,
    pieces: [{ kind: "text", text: markup }],
  });
});

test("a character inside hidden markup is named too", () => {
  expect(reveal("<!-- \u202E -->")[0]?.pieces[1]?.kind).toBe("invisible");
});
