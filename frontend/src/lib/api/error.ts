import type { Schemas } from "./types";

/** A request that failed. Branch on `code`; `message` is for people. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly status: number | null,
    /** When a throttled request may be sent again, in epoch milliseconds. */
    readonly retryAt: number | null = null,
  ) {
    super(message);
  }

  get isRefusal() {
    return this.status !== null && this.status < 500;
  }
}

export const unreachable = () =>
  new ApiError("The service did not answer. Check your connection.", "unreachable", null);

export function errorFrom({ status, headers }: Response, body: unknown): ApiError {
  // A proxy in front of the service answers with a page of its own, not with a problem.
  const problem: Partial<Schemas["Problem"]> = typeof body === "object" && body ? body : {};
  const wait = Number(headers.get("Retry-After")) || 5;
  return new ApiError(
    problem.detail ?? `The service answered with error ${status}.`,
    problem.code ?? "unknown",
    status,
    status === 429 ? Date.now() + wait * 1000 : null,
  );
}
