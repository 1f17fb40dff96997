import { expect, test } from "vitest";

import { withParagraph } from "./inserting";

test.each([
  ["", 0, "LINK"],
  ["See this.", 0, "See this.\n\nLINK"],
  ["Hello.\n\nSee this.\n\nGoodbye.\n", 0, "Hello.\n\nSee this.\n\nLINK\n\nGoodbye.\n"],
  ["Hello. See this.", 6, "Hello.\n\nLINK\n\nSee this."],
  ["Hello.\n\nSee this:", 17, "Hello.\n\nSee this:\n\nLINK"],
])("a link goes into %j with the cursor at %i", (text, cursor, expected) => {
  expect(withParagraph(text, "LINK", cursor)).toEqual({ text: expected, end: expected.indexOf("LINK") + 4 });
});
