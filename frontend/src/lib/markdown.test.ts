import { expect, test } from "vitest";

import { parseMarkdown } from "./markdown";

test("headings, lists and tables are told from paragraphs", () => {
  expect(
    parseMarkdown("## Refunds\nWithin 21 days:\n1. Ask\n2. Wait\n\n| a | b |\n|---|---|\n| 1 | 2 |"),
  ).toEqual([
    { kind: "heading", text: "Refunds" },
    { kind: "paragraph", text: "Within 21 days:" },
    { kind: "list", ordered: true, items: ["Ask", "Wait"] },
    {
      kind: "table",
      rows: [
        ["a", "b"],
        ["1", "2"],
      ],
    },
  ]);
});
