import type { Person } from "./api/types";

/** Ids and names for a select. Two people of one name are told apart by their addresses. */
export const personOptions = (people: Person[]) =>
  people.map(({ id, name, email }) => {
    const isShared = people.some((other) => other.id !== id && other.name === name);
    return [id, isShared ? `${name} (${email})` : name] as const;
  });
