import { Search } from "lucide-react";
import { useEffect, useRef } from "react";

import { useHotkey } from "@/hooks/use-hotkey";

interface Props {
  label: string;
  value: string;
  onSearch: (words: string) => void;
}

/** Searches once the typing pauses. "/" goes to it, and Enter leaves it. */
export function SearchBox({ label, value, onSearch }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);
  useHotkey("/", () => input.current?.select());

  // The address can change without typing: by a link, or by going back.
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  useEffect(() => () => clearTimeout(timer.current), []);

  return (
    <div className="relative min-w-48 flex-1">
      <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        placeholder={label}
        maxLength={200}
        className="control pl-8"
        onChange={({ target }) => {
          clearTimeout(timer.current);
          timer.current = window.setTimeout(() => onSearch(target.value), 200);
        }}
        onKeyDown={(event) => ["Enter", "Escape"].includes(event.key) && event.currentTarget.blur()}
      />
    </div>
  );
}
