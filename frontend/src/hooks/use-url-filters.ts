import { useSearchParams } from "react-router";

/** Filters live in the address, so that every view has a link. Any change returns to the first page. */
export function useUrlFilters() {
  const [params, setParams] = useSearchParams();

  function change(changes: Record<string, string | null>, { replace = false } = {}) {
    // Read from the address itself: a debounced caller may hold the parameters of an earlier render.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries({ after: null, before: null, ...changes })) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setParams(next, { replace });
  }

  return [params, change] as const;
}
