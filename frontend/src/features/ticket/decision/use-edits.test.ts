import { expect, test } from "vitest";

import { changesIn } from "./use-edits";

const proposed = { amount: "49.00", draft: "Sorry." };

test.each([
  [null, {}],
  [{ amount: " 49.00", reply: "Sorry." }, {}],
  [{ amount: "20" }, { amount: "20" }],
  [{ reply: "So sorry." }, { reply: "So sorry." }],
  // The server must refuse an emptied amount. Leaving it out would approve the whole.
  [{ amount: "" }, { amount: "" }],
])("typing %j sends %j", (typed, sent) => expect(changesIn(typed, proposed)).toEqual(sent));
