/** Splits a customer's text so that what a mail reader would hide can be shown. */

export interface Piece {
  /** `invisible` names a character that prints as nothing. `decoded` is what tag characters spell. */
  kind: "text" | "invisible" | "decoded";
  text: string;
}

export interface Span {
  isHiddenMarkup: boolean;
  pieces: Piece[];
}

const MARKUP = /<!--[^]*?(?:-->|$)|(<[a-z][^<>]{0,500}>)[^<]*(?:<\/[a-z0-9]{1,20}>)?/gi;
const HIDES =
  /^<(?:script|style|template)\b|\shidden[\s=>]|display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity|height)\s*:\s*0(?![.\d])|[^-]color\s*:\s*(?:white|transparent|#fff(?:fff)?\b)/i;

// Emoji and several scripts need joiners and selectors. These forms are matched first, and left alone.
const HONEST = [
  /\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}/u,
  /(?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]|\uFE0F(?=\u20E3)/u,
  /(?<=\p{Extended_Pictographic}\uFE0F?|\p{Emoji_Modifier})\u200D(?=\p{Extended_Pictographic})/u,
  /(?<=[\u0620-\u06FF]|[\u0900-\u0DFF])(?:\u200C|\u200D)/u,
];
const TAGS = /(?<tags>[\u{E0020}-\u{E007E}]+)/u;
const INVISIBLE = /(?<invisible>(?![\t\n\r])[\p{Default_Ignorable_Code_Point}\p{Cc}])\k<invisible>*/u;
const SPECIAL = new RegExp([...HONEST, TAGS, INVISIBLE].map((part) => part.source).join("|"), "gu");

const TAG_OFFSET = 0xe0000;
const codeOf = (character: string) => character.codePointAt(0) ?? 0;

function nameOf(character: string) {
  const code = `U+${codeOf(character).toString(16).toUpperCase().padStart(4, "0")}`;
  if (/\p{Bidi_Control}/u.test(character)) return `direction ${code}`;
  return /\u200B|\u200C|\u200D|\u2060|\uFEFF/.test(character) ? `zero-width ${code}` : code;
}

export function revealCharacters(text: string): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const match of text.matchAll(SPECIAL)) {
    const { tags, invisible } = match.groups ?? {};
    if (!tags && !invisible) continue;
    pieces.push({ kind: "text", text: text.slice(end, match.index) });
    end = match.index + match[0].length;
    if (tags) {
      const letters = Array.from(tags, (tag) => String.fromCharCode(codeOf(tag) - TAG_OFFSET));
      pieces.push({ kind: "decoded", text: letters.join("") });
    } else if (invisible) {
      const count = match[0].length / invisible.length;
      pieces.push({ kind: "invisible", text: nameOf(invisible) + (count > 1 ? ` ×${count}` : "") });
    }
  }
  pieces.push({ kind: "text", text: text.slice(end) });
  return pieces.filter((piece) => piece.text);
}

export function reveal(text: string): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const match of text.matchAll(MARKUP)) {
    const [whole, openingTag] = match;
    if (openingTag && !HIDES.test(openingTag)) continue;
    spans.push(
      { isHiddenMarkup: false, pieces: revealCharacters(text.slice(end, match.index)) },
      { isHiddenMarkup: true, pieces: revealCharacters(whole) },
    );
    end = match.index + whole.length;
  }
  spans.push({ isHiddenMarkup: false, pieces: revealCharacters(text.slice(end)) });
  return spans.filter((span) => span.pieces.length > 0);
}

export const hidesAnything = (text: string) =>
  reveal(text).some((span) => span.isHiddenMarkup || span.pieces.some((piece) => piece.kind !== "text"));
