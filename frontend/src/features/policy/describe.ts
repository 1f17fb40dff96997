import { listSome } from "@/lib/list-some";

interface Change {
  paths: string[];
  keys: string[];
  undoes: number | null;
  restores: number | null;
}

/** The number of the lesson that a file stands for, if it is a lesson's. */
export const lessonIn = (path: string) => /^lessons\/(\d+)\.toml$/.exec(path)?.[1];

const nameOf = (path: string) => (lessonIn(path) ? `Lesson ${lessonIn(path)}` : path);

/** What an edit or a version changes, in a few words. */
export function describeChange({ paths, keys, undoes, restores }: Change) {
  if (undoes) return `Undo the change of version ${undoes}`;
  if (restores) return `Go back to version ${restores}`;
  const named = paths.flatMap((path) => (path === "policy.toml" && keys.length > 0 ? keys : [nameOf(path)]));
  return listSome(named, 3) || "The company's files";
}
