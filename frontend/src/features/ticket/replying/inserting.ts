/** `text` with `words` as a paragraph of their own, and where they end. */
export function withParagraph(text: string, words: string, cursor: number) {
  // With no cursor placed, it goes above the last paragraph, which is the closing or the signature.
  const lastBreak = text.trimEnd().lastIndexOf("\n\n");
  const at = cursor > 0 ? cursor : lastBreak > 0 ? lastBreak : text.length;
  const upToTheWords = [text.slice(0, at).trimEnd(), words].filter(Boolean).join("\n\n");
  return {
    text: [upToTheWords, text.slice(at).trimStart()].filter(Boolean).join("\n\n"),
    end: upToTheWords.length,
  };
}
