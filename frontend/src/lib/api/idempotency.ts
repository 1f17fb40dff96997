import type { Middleware } from "openapi-fetch";

import { allDrafts, discardDraft, saveDraft } from "../drafts";

const WRITES = /^\/api\/v1\/((tickets|actions)\b(?!.*(\/preview|-check)$)|(people|keys)$)/;
// After this long, the same words are meant as a new write.
const RETRY_WITHIN_MS = 60 * 60 * 1000;

// These come before the write is looked at, so they say nothing of an earlier attempt.
const TURNED_AWAY = [401, 403, 429];

// `crypto.randomUUID` exists only on HTTPS and localhost.
const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function draftNameOf({ method, url }: Request) {
  const { pathname } = new URL(url);
  return method === "POST" && WRITES.test(pathname) ? `unanswered${pathname}` : null;
}

/**
 * A write that is sent again after a lost answer has the same `Idempotency-Key`, so it happens once. The key is kept
 * with the drafts, because the text that it belongs to outlasts a reload.
 */
export const idempotency: Middleware = {
  async onRequest({ request }) {
    const name = draftNameOf(request);
    if (!name) return;
    const body = await request.text();
    const last = allDrafts().get(name);
    const isRetry = last?.body === body && Date.now() - Number(last.sentAt) < RETRY_WITHIN_MS;
    const key = (isRetry && last.key) || randomKey();
    saveDraft(name, { key, body, sentAt: String(Date.now()) });
    request.headers.set("Idempotency-Key", key);
    return new Request(request, { body: body || null });
  },
  async onResponse({ request, response }) {
    const name = draftNameOf(request);
    if (!name || response.status >= 500 || TURNED_AWAY.includes(response.status)) return;
    // An answer that breaks off is a lost one.
    await response.clone().arrayBuffer();
    discardDraft(name);
  },
};
