import { useState } from "react";

/** Part of a list, and the button that shows the rest if there is any. */
export function useExcerpt<T>(items: T[], nouns: string, isInExcerpt: (item: T, index: number) => boolean) {
  const [isWhole, setWhole] = useState(false);
  const excerpt = items.filter(isInExcerpt);
  return {
    shown: isWhole ? items : excerpt,
    toggle: excerpt.length < items.length && (
      <button type="button" className="link" onClick={() => setWhole(!isWhole)}>
        {isWhole ? "Show fewer" : `Show ${items.length.toLocaleString()} ${nouns}`}
      </button>
    ),
  };
}
