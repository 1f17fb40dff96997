import { listSome } from "@/lib/list-some";

interface Change {
  paths: string[];
  keys: string[];
  undoes: number | null;
  restores: number | null;
}

/** What an edit or a version changes, in a few words. */
export function describeChange({ paths, keys, undoes, restores }: Change) {
  if (undoes) return `Undo the change of version ${undoes}`;
  if (restores) return `Go back to version ${restores}`;
  const named = paths.flatMap((path) => (path === "policy.toml" && keys.length > 0 ? keys : [path]));
  return listSome(named, 3) || "The company's files";
}
