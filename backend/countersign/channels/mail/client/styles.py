"""Work out whether a reader can see the text of an HTML element."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

Colour = tuple[float, ...] | str  # Red, green and blue, or a name that is not listed here.
Declarations = dict[str, str]

_WHITE = (255, 255, 255)
_NAMED: dict[str, Colour] = {
    "white": _WHITE,
    "snow": (255, 250, 250),
    "ivory": (255, 255, 240),
    "ghostwhite": (248, 248, 255),
    "whitesmoke": (245, 245, 245),
    "black": (0, 0, 0),
    "windowtext": (0, 0, 0),
    "red": (255, 0, 0),
    "blue": (0, 0, 255),
}
_TRANSPARENT = "transparent"
_NO_COLOUR = {"", "none", "inherit", "initial", "unset", "revert", "currentcolor", "auto"}
_INDISTINCT = 16  # Of 255, in each channel.
_SMALLEST_LEGIBLE_PIXELS = 3
_FAINTEST_LEGIBLE = 0.1
_OFF_SCREEN_PIXELS = -500
_PIXELS = {"pt": 4 / 3, "em": 16, "rem": 16, "%": 0.16, "in": 96, "cm": 38, "mm": 3.8, "pc": 16, "ex": 8, "vw": 8}
_LENGTH = re.compile(r"([+-]?(?:\d{1,9}(?:\.\d*+)?|\.\d++))([a-z%]*+)")
_COLOUR = re.compile(r"#?\b(?:[0-9a-f]{6}(?:[0-9a-f]{2})?|[0-9a-f]{3,4})\b|rgba?\([^()]*+\)|^[a-z]++(?:\([^()]*+\))?")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_SELECTOR_END = re.compile(r"[a-z0-9]*+([.#][\w-]++)+")
_OFFSETS = ("left", "top", "right", "text-indent", "margin-left", "margin-top")
_SIZES = ("height", "max-height", "width", "max-width")
_PROPERTIES = {*_OFFSETS, *_SIZES}.union(
    "background background-color background-image clip color display font font-size mso-hide opacity overflow".split(),
    "transform visibility white-space".split(),
)
_MOST_CLASSES = 20
_LONGEST_VALUE = 200


@dataclass(frozen=True)
class Look:
    """What an element hands down to those in it."""

    removed: bool = False  # Nothing inside can undo this.
    invisible: bool = False
    font_pixels: float = 16
    colour: Colour = (0, 0, 0)
    background: Colour = _WHITE

    @property
    def hides(self) -> bool:
        too_small = self.font_pixels < _SMALLEST_LEGIBLE_PIXELS
        return self.removed or self.invisible or too_small or _blends(self.colour, self.background)

    def under(self, style: Declarations) -> "Look":
        if not style:
            return self
        background = _colour(style.get("background-color") or style.get("background", ""))
        if re.search(r"url\(|gradient\(", style.get("background", "") + style.get("background-image", "")):
            background = "a picture"
        return Look(
            removed=self.removed or _removes(style),
            invisible=style["visibility"] in ("hidden", "collapse") if "visibility" in style else self.invisible,
            font_pixels=_font_pixels(style.get("font-size") or style.get("font", ""), self.font_pixels),
            colour=_colour(style.get("color", "")) or self.colour,
            background=background if background and background != _TRANSPARENT else self.background,
        )


class Sheet:
    """The rules outside `@media`. Each applies by the last class or id of its selector, or by a tag name alone."""

    def __init__(self, css: str) -> None:
        self._rules: dict[str, Declarations] = {}
        depth, selectors = 0, ""
        pieces = re.split(r"([{}])", _COMMENT.sub("", css.lower()))
        for before, brace in zip(pieces[::2], pieces[1::2], strict=False):
            if brace == "{" and not depth:
                selectors = before.rpartition(";")[2].strip()
            elif brace == "}" and depth == 1 and not selectors.startswith("@") and (style := _declarations(before)):
                for selector in filter(None, map(str.split, selectors.replace(">", " ").split(","))):
                    if named := _SELECTOR_END.fullmatch(selector[-1]):
                        self._rules.setdefault(named[1], {}).update(style)
                    elif len(selector) == 1:
                        self._rules.setdefault(selector[0], {}).update(style)
            depth = max(depth + (1 if brace == "{" else -1), 0)

    def style_of(self, tag: str, attributes: Mapping[str, str]) -> Declarations:
        style = {"display": "none"} if "hidden" in attributes else {}
        for attribute, name in (("color", "color"), ("text", "color"), ("bgcolor", "background")):
            if attribute in attributes:
                style[name] = attributes[attribute].strip().lower()[:_LONGEST_VALUE]
        if attributes.get("background"):
            style["background-image"] = "url()"
        classes = attributes.get("class", "").lower().split()[:_MOST_CLASSES]
        for selector in (tag, *(f".{name}" for name in classes), f"#{attributes.get('id', '').lower()}"):
            style.update(self._rules.get(selector, ()))
        return style | _declarations(_COMMENT.sub("", attributes.get("style", "").lower()))


def _declarations(css: str) -> Declarations:
    pairs = (declaration.partition(":") for declaration in css.split(";"))
    return {
        name.strip(): value.partition("!")[0].strip()[:_LONGEST_VALUE]
        for name, _, value in pairs
        if name.strip() in _PROPERTIES
    }


def _removes(style: Declarations) -> bool:
    return (
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or _pixels(style.get("opacity"), 1) < _FAINTEST_LEGIBLE
        or (style.get("overflow") == "hidden" and any(_pixels(style.get(size), 2) <= 1 for size in _SIZES))
        or any(_pixels(style.get(offset), 0) <= _OFF_SCREEN_PIXELS for offset in _OFFSETS)
        or "scale(0)" in style.get("transform", "")
        or bool(re.fullmatch(r"rect\((?:[01](?:px)?[ ,]*+){4}\)", style.get("clip", "")))
    )


def _pixels(value: str | None, default: float) -> float:
    length = _LENGTH.match(value or "")
    return float(length[1]) * _PIXELS.get(length[2], 1) if length else default


def _font_pixels(value: str, inherited: float) -> float:
    for number, unit in _LENGTH.findall(value):
        if unit or not float(number):  # In the `font` shorthand, another bare number is a weight.
            return float(number) * {"em": inherited, "%": inherited / 100}.get(unit, _PIXELS.get(unit, 1))
    return 16 if re.search("small|medium|large|initial", value) else inherited


def _colour(value: str) -> Colour | None:
    found = _COLOUR.search(value)
    if not found or found[0] in _NO_COLOUR:
        return None
    if found[0].startswith("rgb"):
        numbers = [(float(number), unit) for number, unit in _LENGTH.findall(found[0])]
        channels = [number * 2.55 if unit else number for number, unit in numbers[:3]]
        opacity = [number / 100 if unit else number for number, unit in numbers[3:4]]
    elif re.fullmatch(r"#?(?:[0-9a-f]{3,4}|(?:[0-9a-f]{2}){3,4})", found[0]):
        digits = found[0].lstrip("#")
        octets = bytes.fromhex(digits if len(digits) > 4 else "".join(digit * 2 for digit in digits))
        channels, opacity = list(octets[:3]), [octet / 255 for octet in octets[3:]]
    else:
        return _NAMED.get(found[0], found[0])
    return _TRANSPARENT if opacity and opacity[0] < _FAINTEST_LEGIBLE else tuple(channels)


def _blends(colour: Colour, background: Colour) -> bool:
    if isinstance(colour, str) or isinstance(background, str):
        return colour in (_TRANSPARENT, background)
    return all(abs(one - other) <= _INDISTINCT for one, other in zip(colour, background, strict=False))
