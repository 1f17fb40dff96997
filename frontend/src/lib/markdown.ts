/** The little Markdown that policy docs use. Anything else stays as it was typed. */

export type Block =
  | { kind: "heading" | "paragraph"; text: string }
  | { kind: "list"; ordered: boolean; items: string[] }
  | { kind: "table"; rows: string[][] };

const BULLET = /^(?:[-*]|\d+\.) /m;

function blockOf(text: string): Block {
  if (/^#+ /.test(text)) return { kind: "heading", text: text.replace(/^#+ /, "") };
  if (text.search(BULLET) === 0) {
    const items = text.split(BULLET).map((item) => item.trim());
    return { kind: "list", ordered: /^\d/.test(text), items: items.slice(1) };
  }
  if (text.startsWith("|")) {
    const lines = text.split("\n").filter((line) => !/^[\s|:-]+$/.test(line));
    const cellsOf = (line: string) =>
      line
        .trim()
        .replace(/^\||\|$/g, "")
        .split("|");
    return { kind: "table", rows: lines.map((line) => cellsOf(line).map((cell) => cell.trim())) };
  }
  return { kind: "paragraph", text };
}

export const parseMarkdown = (source: string): Block[] =>
  source
    .replace(/^#+ .*$/gm, "\n$&\n")
    // A list may follow straight after the line that introduces it.
    .replace(/:\n(?=[-*] |1\. |\|)/g, ":\n\n")
    .split(/\n\s*\n/)
    .map((text) => text.trim())
    .filter(Boolean)
    .map(blockOf);
