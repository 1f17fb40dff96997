import { listSome } from "@/lib/list-some";

interface Change {
  paths: string[];
  undoes: number | null;
  restores: number | null;
}

/** What an edit or a version changes, in a few words. */
export function describeChange({ paths, undoes, restores }: Change) {
  if (undoes) return `Undo the change of version ${undoes}`;
  if (restores) return `Go back to version ${restores}`;
  return listSome(paths) || "The company's files";
}
