/** What a person has typed and not yet sent. It is kept in their browser, under their id, until they sign out. */

export type Fields = Readonly<Record<string, string | undefined>>;

interface Kept {
  fields: Fields;
  expiresAt: number;
}

const PREFIX = "draft/";
const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

let ownPrefix: string | null = null;
let drafts: ReadonlyMap<string, Fields> = new Map();
const listeners = new Set<() => void>();

const storedKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

function publish(name: string, fields: Fields | null) {
  const next = new Map(drafts);
  if (fields) next.set(name, fields);
  else next.delete(name);
  drafts = next;
  for (const listener of listeners) listener();
}

function load(key: string) {
  const kept = JSON.parse(localStorage.getItem(key) ?? "null") as Kept | null;
  const fields = kept && kept.expiresAt > Date.now() ? kept.fields : null;
  if (kept && !fields) localStorage.removeItem(key);
  if (ownPrefix && key.startsWith(ownPrefix)) publish(key.slice(ownPrefix.length), fields);
}

// Another tab has changed a draft.
const onStorage = ({ key }: StorageEvent) => key?.startsWith(PREFIX) && load(key);

/** Loads this person's drafts, and deletes everyone's that have expired. */
export function openDraftsOf(personId: string) {
  const prefix = `${PREFIX}${personId}/`;
  if (prefix === ownPrefix) return;
  [ownPrefix, drafts] = [prefix, new Map()];
  storedKeys().forEach(load);
  addEventListener("storage", onStorage);
}

/** How the names of a ticket's drafts start. */
export const draftsOf = (ticketId: string) => `tickets/${ticketId}/`;

/** By name. A change gives a new map. */
export const allDrafts = () => drafts;

export function subscribeToDrafts(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function saveDraft(name: string, fields: Fields) {
  publish(name, fields);
  try {
    const kept: Kept = { fields, expiresAt: Date.now() + WEEK_MS };
    if (ownPrefix) localStorage.setItem(ownPrefix + name, JSON.stringify(kept));
  } catch {
    // The storage is full. The draft lasts as long as the page.
  }
}

export function discardDraft(name: string) {
  publish(name, null);
  if (ownPrefix) localStorage.removeItem(ownPrefix + name);
}

export function discardAllDrafts() {
  for (const name of drafts.keys()) discardDraft(name);
}
