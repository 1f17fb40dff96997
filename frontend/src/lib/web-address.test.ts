import { expect, test } from "vitest";

import { webAddress } from "./web-address";

test.each(["https://pay.example/i/1?a=b", "HTTP://pay.example"])("%s is linked", (address) => {
  expect(webAddress(address)).toBe(address);
});

test.each([null, "", "javascript:void(0)", "data:text/html,x", "//pay.example", "/people", "https://"])(
  "%s is not",
  (address) => expect(webAddress(address)).toBeNull(),
);
