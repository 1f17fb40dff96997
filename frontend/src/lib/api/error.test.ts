import { expect, test } from "vitest";

import { errorFrom } from "./error";

test("a problem keeps the server's code and words", () => {
  const error = errorFrom(new Response(null, { status: 409 }), {
    code: "proposal_closed",
    detail: "Decided.",
  });
  expect(error).toMatchObject({
    code: "proposal_closed",
    message: "Decided.",
    isRefusal: true,
    retryAt: null,
  });
});

test("a proxy's page is never shown", () => {
  const error = errorFrom(new Response(null, { status: 502 }), "<h1>Bad gateway</h1>");
  expect(error).toMatchObject({ message: "The service answered with error 502.", isRefusal: false });
});

test("a throttled request says when to try again", () => {
  const error = errorFrom(new Response(null, { status: 429, headers: { "Retry-After": "30" } }), {});
  expect(error.retryAt).toBeGreaterThan(Date.now() + 29_000);
});
