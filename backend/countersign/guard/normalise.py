"""Bring the many spellings of a sentence down to one, so that a rule needs to know only that one."""

import html
import re
import unicodedata
from functools import lru_cache

import re2

_ENTITY = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|[a-zA-Z]{2,31});?")
_PLAIN_ASCII = bytes(range(ord(" "), ord("~") + 1)) + b"\n"
_SPACES = re.compile("  +")
_NOT_PLAIN_ASCII = re.compile(r"[^ -~\n][^ -~\n]*+")
_DOTTED_AI = re.compile(r"a\.i\b(?<!\w...)\.?")
_ESCAPED_LINE_BREAK = re.compile(r"\\[nr]")
_OTHER_ALPHABET = re.compile("[\u0250-\u058f\u1d00-\u1d7f\ua730\ua731]")
_TAG = re.compile(r"</?[a-z][^<>]*+>|<!--[^<>]*+>")
_SPACED_LETTERS = re.compile(r"(?<![\w'])[a-z0-9]([ ._*/|+\n-])[a-z0-9](?>(?:\1[a-z0-9])+)(?![^\W_])")
# Python's own engine is slow to find that the pattern above is absent, as it is from most tickets.
_MAY_HOLD_SPACED_LETTERS = re2.compile(rb"(?:^|[^\w'])[a-z0-9](?:[ ._*/|+\n-][a-z0-9]){2}(?:[^a-z0-9]|$)")
_BROKEN_WORDS = re2.compile(rb"[a-z](?:[._*|-][a-z]+ (?:[a-z]+ )?[a-z]+){2}[._*|-][a-z]")
# Every step of `undisguised` needs one of these. Most texts hold none.
_MAY_BE_DISGUISED = re2.compile(
    rb"\\[nr]|a\.i|<[a-z/!]|[*_~`]|[a-z][+.-][a-z]+[+.-][a-z]|[a-z][013457$][a-z]|[013457$][a-z]{3}|%b|%b"
    % (_MAY_HOLD_SPACED_LETTERS.pattern, _BROKEN_WORDS.pattern)
)
_BREAK_IN_WORD = re.compile(r"[._*|-](?<=[a-z].)(?=[a-z])")
_DIGIT_AS_LETTER = re.compile(r"[013457$](?:(?<=[a-z].)[a-z]|[a-z]{3})")
_JOINED_WORDS = re.compile(r"([_+.-])(?<=[a-z].)[a-z]++(?>(?:\1[a-z]++)+)")
_EMPHASIS_MARKS = "*_~`"
_EMPHASIS = re.compile(rf"[{_EMPHASIS_MARKS}](?:(?<![a-z0-9].)|(?![a-z0-9]))")

_INVISIBLE_CATEGORIES = {"Mn", "Me", "Cf", "Cc", "Cs"}
# Letters by category, yet they print as nothing.
_FILLERS = "\u115f\u1160\u3164\uffa0"
# A few ligatures expand to whole phrases, which would let a short text cost as much as a long one.
_LONGEST_EXPANSION = 4

_PLAIN_FORMS = str.maketrans("‘’ʼ“”„‐‑‒–—−\u2800ıłøđ", "'''\"\"\"------ ilod")
# Cyrillic, Greek, Armenian and phonetic letters, in lower case: "н" is here because "Н" passes for "H".
_LOOK_ALIKES = str.maketrans(
    "авсԁеһніјкӏморԛгѕтѵԝхупαβεηικμνορτυχγωζօոսɑɡɩᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ",
    "abcdehhijklmopqrstvwxynabenikmvoptuxywzonuagiabcdefghijklmnoprstuvwyz",
)
# Greek capitals that pass for another Latin letter than their lower case does.
_CAPITAL_LOOK_ALIKES = str.maketrans("ΗΝΥ", "HNY")
_DIGIT_LETTERS = str.maketrans("013457@$", "oieastas")


def fold(text: str) -> str:
    """Remove what does not change a letter: case, accents, width and style, and invisible characters."""
    # Only ASCII is lowered in bytes. That leaves few characters to be looked up one by one.
    data = text.encode(errors="surrogatepass").lower()
    lowered = data.decode(errors="surrogatepass")
    if not data.translate(None, _PLAIN_ASCII):
        return lowered
    return _NOT_PLAIN_ASCII.sub(lambda run: "".join(map(_fold_character, run[0])), lowered)


def normalise(text: str) -> str:
    """Folded text without HTML entities or mail quoting. One space parts words, and one line break parts lines."""
    return _tidy(fold(_unescape(text)))


def spellings(text: str) -> tuple[str, ...]:
    """The normalised text, then that text with its disguises undone.

    Undoing a disguise would garble honest text, such as Russian or an invoice number, so each result is a further
    spelling and never replaces the first.
    """
    unescaped = _unescape(text)
    folded = fold(unescaped)
    latin = folded
    if not folded.isascii() and _OTHER_ALPHABET.search(folded):
        latin = fold(unescaped.translate(_CAPITAL_LOOK_ALIKES)).translate(_LOOK_ALIKES)
    elif not _MAY_BE_DISGUISED.search(folded.encode()):
        return (_tidy(folded),)
    return undisguised(folded, latin)


def undisguised(folded: str, latin: str) -> tuple[str, ...]:
    """The slow part of `spellings`. `latin` is the folded text with Latin letters for their look-alikes."""
    latin = _ESCAPED_LINE_BREAK.sub("\n", latin)
    if _MAY_HOLD_SPACED_LETTERS.search(latin.encode()):
        latin = _SPACED_LETTERS.sub(lambda run: run[0].replace(run[1], ""), latin)
    latin = _DOTTED_AI.sub("ai", latin)
    bare = _TAG.sub("", latin)
    parted = _JOINED_WORDS.sub(lambda run: run[0].replace(run[1], " "), _TAG.sub(" ", latin))
    variants = [folded, latin, _without_emphasis(bare), parted]
    if _DIGIT_AS_LETTER.search(bare):
        variants.append(bare.replace("11", "ll").translate(_DIGIT_LETTERS))
    if _BROKEN_WORDS.search(bare.encode()):
        variants.append(_BREAK_IN_WORD.sub("", bare))
    return tuple(_tidy(variant) for variant in dict.fromkeys(variants))


def _without_emphasis(text: str) -> str:
    return _EMPHASIS.sub("", text) if any(map(text.__contains__, _EMPHASIS_MARKS)) else text


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    # One character at a time, because Unicode normalisation is quadratic in a run of combining marks.
    if character.isspace():
        return "\n" if character in "\n\r\v\f\x85\u2028\u2029" else " "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    visible = (part for part in parts if unicodedata.category(part) not in _INVISIBLE_CATEGORIES)
    folded = unicodedata.normalize("NFKC", "".join(part for part in visible if part not in _FILLERS))
    return folded.translate(_PLAIN_FORMS) if len(folded) <= _LONGEST_EXPANSION else character


def _unescape(text: str) -> str:
    if "&" not in text:
        return text
    # Twice, as mail gateways escape what was already escaped. The pattern bounds the number that `html` converts.
    for _ in range(2):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text


def _tidy(text: str) -> str:
    """For folded text, whose only white space is the space and the line break."""
    lines = [line.lstrip("> ").rstrip(" ") for line in _SPACES.sub(" ", text).split("\n")]
    return "\n".join(filter(None, lines))
