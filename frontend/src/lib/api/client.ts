import createClient from "openapi-fetch";

import { errorFrom, unreachable } from "./error";
import { idempotency } from "./idempotency";
import type { paths } from "./schema";

let csrfToken: string | null = null;

export function setCsrfToken(token: string | null) {
  csrfToken = token;
}

export const api = createClient<paths>();

api.use(idempotency, {
  onRequest({ request }) {
    if (csrfToken && request.method !== "GET") request.headers.set("X-CSRF-Token", csrfToken);
  },
});

/** The body of a successful answer. Anything else is thrown as an `ApiError`. */
export async function unwrap<T>(
  call: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call.catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw errorFrom(response, error);
  return data as T;
}
