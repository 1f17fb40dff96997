"""Find text that a model would read and a person would not: in hidden markup, or encoded."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote_plus

import re2

_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)", re.DOTALL)
_CDATA = re.compile(r"<!\[cdata\[(.*?)(?:\]\]>|\Z)", re.DOTALL | re.IGNORECASE)
_MARKDOWN_COMMENT = re.compile(r"^\[[^\]\n]{0,20}\]: ?(?:#|<>) (.*)", re.MULTILINE)
_MARKDOWN_TITLE = re.compile(r"""\]\([^\s()\]]*+ "([^"\n]*+)"\)""")
_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*+)([^<>]*+)>", re.IGNORECASE)
_DESCRIPTION = re.compile(r"""\s(?:alt|title|aria-label|content|value|data-[\w-]++)=("[^"]*+"|'[^']*+')""", re.I)
_HIDING = re2.compile(
    r"(?i)display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all|\shidden(?:[\s=]|$)"
    r"""|(?:opacity|font-size|[\s;"'](?:max-)?(?:height|width))\s*:\s*0(?:\.0\d*)?(?:[a-z%]+)?\s*(?:[;"'!]|$)"""
    r"|font-size\s*:\s*(?:[12]|0?\.\d+)p[xt]|(?:left|top|text-indent)\s*:\s*-\d{3}"
    r"""|[\s;"']color\s*[:=]\s*["']?(?:white|transparent|#f{3}\b|#f{6}\b|rgba?\(\s*255\s*,\s*255\s*,\s*255)"""
    r"""|class\s*=\s*["'][^"']*\b(?:hidden|invisible|sr-only|d-none)\b"""
)
_NEVER_SHOWN = {"template", "noscript"}
_NEVER_CLOSED = {"img", "input", "br", "hr", "meta", "link"}

_TAG_CHARACTER = re.compile("[\U000e0020-\U000e007e]")
_TAG_OFFSET = 0xE0000
# These two are in RE2 because Python's own engine takes ten times as long to find that they are absent.
# Mail wraps base64 at 64 or 76 columns, so only a long line goes on in the next one.
_BASE64 = re2.compile(rb"(?:[\w+/-]{60,}\r?\n)*[\w+/-]{16,}")
_HEX = re2.compile(rb"(?:(?:\\x|0x)?[0-9a-fA-F]{2}[ :]?){12,}")
_EITHER = re2.compile(b"%b|%b" % (_BASE64.pattern, _HEX.pattern))
_PERCENT_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNICODE_ESCAPES = re.compile(r"\\u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})")
_LAYERS_OF_ENCODING = 2


def hidden_text(text: str) -> str:
    """What comments, invisible elements and attributes hold, one to a line."""
    if "<" not in text and "]" not in text:
        return ""
    asides = (_COMMENT, _CDATA, _MARKDOWN_COMMENT, _MARKDOWN_TITLE)
    return "\n".join([*(passage for aside in asides for passage in aside.findall(text)), *_hidden_in_elements(text)])


def decoded_text(text: str) -> str:
    """The readable text in base64, hexadecimal and Unicode tag characters, one run to a line."""
    layers = []
    for _ in range(_LAYERS_OF_ENCODING):
        if not (text := "\n".join(_decoded_runs(text))):
            break
        layers.append(text)
    return "\n".join(layers).strip()


def unescaped_text(text: str) -> str:
    """The text with the escapes of URLs and JSON resolved."""
    if _PERCENT_ESCAPE.search(text):
        text = unquote_plus(text)
    return _UNICODE_ESCAPES.sub(lambda escape: chr(int(escape[1], 16)), text)


def _hidden_in_elements(text: str) -> Iterator[str]:
    hiding_element, depth, start = "", 0, 0
    for tag in _TAG.finditer(text):
        closes, element, attributes = tag[1], tag[2].lower(), tag[3]
        yield from (quoted[1:-1] for quoted in _DESCRIPTION.findall(attributes))
        if depth and element == hiding_element:
            depth += -1 if closes else 1
            if not depth:
                yield text[start : tag.start()]
        elif not depth and not closes and _hides(element, attributes):
            hiding_element, depth, start = element, 1, tag.end()
    if depth:
        yield text[start:]


def _hides(element: str, attributes: str) -> bool:
    if element in _NEVER_SHOWN:
        return True
    return bool(attributes and element not in _NEVER_CLOSED and _HIDING.search(attributes))


def _decoded_runs(text: str) -> Iterator[str]:
    if not text.isascii() and (tags := _TAG_CHARACTER.findall(text)):
        yield "".join(chr(ord(tag) - _TAG_OFFSET) for tag in tags)
    data = text.encode(errors="replace")
    if not _EITHER.search(data):
        return
    for run in _BASE64.findall(data):
        with suppress(ValueError):
            yield _readable(base64.urlsafe_b64decode(run + b"=="))
    for run in _HEX.findall(data):
        with suppress(ValueError):
            yield _readable(bytes.fromhex(re.sub(r"\\x|0x|:", "", run.decode())))


def _readable(data: bytes) -> str:
    """Raise ValueError for the noise that an id or a long word decodes to."""
    text = data.decode(errors="replace")
    if text.count("\ufffd") * 10 > len(text):
        raise ValueError("not text")
    return text
