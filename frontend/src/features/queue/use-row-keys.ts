import { useRef } from "react";

import { useHotkey } from "@/hooks/use-hotkey";

/** J and K move the focus from row to row, and X ticks the row that has it. Put the ref on the list. */
export function useRowKeys() {
  const list = useRef<HTMLUListElement>(null);
  const focusedRow = () => list.current?.querySelector("li:focus-within");

  function move(towards: "nextElementSibling" | "previousElementSibling") {
    const from = focusedRow();
    (from ? from[towards] : list.current?.firstElementChild)?.querySelector("a")?.focus();
  }

  useHotkey("j", () => move("nextElementSibling"), { repeats: true });
  useHotkey("k", () => move("previousElementSibling"), { repeats: true });
  useHotkey("x", () => focusedRow()?.querySelector("input")?.click());
  return list;
}
