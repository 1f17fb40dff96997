/** The policy as a form holds it, and the keys in which two such differ. */

export type Key = readonly (string | number)[];

type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function valueAt(values: unknown, [part, ...rest]: Key): unknown {
  if (part === undefined) return values;
  const isThere = typeof values === "object" && values !== null && Object.hasOwn(values, part);
  return isThere ? valueAt((values as Table)[part], rest) : undefined;
}

/** `undefined` removes it. */
export function withValue(values: unknown, [part, ...rest]: Key, value: unknown): unknown {
  if (part === undefined) return value;
  const inner = withValue(valueAt(values, [part]), rest, value);
  if (typeof part === "number") {
    return (values as unknown[]).toSpliced(part, 1, ...(inner === undefined ? [] : [inner]));
  }
  const entries = Object.entries({ ...(values as Table), [part]: inner });
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

/** As it is sent: numbers are text, and what is blank is left out. */
function tidy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(tidy).filter((each) => each !== null);
  if (isTable(value)) {
    const entries = Object.entries(value).map(([name, each]) => [name, tidy(each)]);
    return Object.fromEntries(entries.filter(([, each]) => each !== null));
  }
  return typeof value === "boolean" ? value : String(value ?? "").trim() || null;
}

export function changedSettings(
  before: unknown,
  after: unknown,
  key: string[] = [],
): { key: string[]; value: unknown }[] {
  if (isTable(before) && isTable(after)) {
    const names = Object.keys({ ...before, ...after });
    return names.flatMap((name) =>
      changedSettings(valueAt(before, [name]), valueAt(after, [name]), [...key, name]),
    );
  }
  const value = tidy(after);
  return JSON.stringify(tidy(before)) === JSON.stringify(value) ? [] : [{ key, value }];
}
