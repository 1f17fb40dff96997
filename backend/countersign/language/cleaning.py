"""Find what the writer of a ticket says now, and split it into sentences."""

import html
import re

from countersign.domain.footers import without_notices
from countersign.guard.concealed import hidden_text

# What erasure leaves in place of a name. It is not the writer's word, and asks for nothing.
ERASED = "[erased]"
_MAX_HIDDEN_PASSAGES = 200
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(style|script|head)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_MARKDOWN_COMMENT = re.compile(r"^\[[^\]\n]{0,20}\]: ?(?:#|<>) .*", re.MULTILINE)
_HTML_QUOTE = re.compile(r"<blockquote\b.*?(?:</blockquote>|\Z)", re.DOTALL | re.IGNORECASE)
_BREAKING_TAG = re.compile(r"</?(?:br|p|div|li|tr|h[1-6])(?:[\s/][^<>]*+)?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][a-z0-9]*+(?:[\s/][^<>]*+)?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});", re.IGNORECASE)
_INVISIBLE = re.compile("[\x00\u00ad\u200b-\u200f\u2060\ufeff\U000e0000-\U000e007f]")

_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Op) .{4,200}\b(?:wrote|schrieb|a écrit|escribió|schreef)\b[^:]{0,80}:")
_ORIGINAL = re.compile(r"[-_= ]{2,}(?:original message|reply above this line)[-_= ]*", re.IGNORECASE)
_FORWARDED = re.compile(r"[-_= ]*(?:begin )?forwarded message:?[-_= ]*", re.IGNORECASE)
_HEADER = re.compile(r"(?:from|to|cc|bcc|sent|date|reply-to): ", re.IGNORECASE)
_SUBJECT = re.compile(r"^(?:(?:subject|re|fwd?|aw): ?)+", re.IGNORECASE)
_DEVICE = re.compile(r"(?:sent from (?:my|mail|outlook|yahoo)|get outlook for)\b.{0,30}", re.IGNORECASE)
_FOOTER = re.compile(
    r"\W*(?:confidentiality (?:notice|note)|disclaimer:"
    r"|(?:\w+: )?(?:this|the information (?:contained )?in this) (?:e-?mail|message|communication|transmission)\b"
    r".{0,120}\b(?:confidential|privileged|intended (?:only|solely|for the))"
    r"|if you (?:are not the intended recipient|(?:have )?received this \S+ in error)"
    r"|please consider the environment|registered (?:office|in england))",
    re.IGNORECASE,
)
_GREETING = re.compile(
    r"(?i:hi|hello|hey|hiya|dear|greetings|good (?:morning|afternoon|evening|day)|to whom it may concern)"
    r"(?: (?:(?i:there|all|team|support|folks|guys|everyone|again|sirs?|or|madam|customer|service)"
    r"|[A-Z][a-z]+\.?)){0,4}"
    r"(?: ?[,!:.–—-]+ *|$)"
)
_SIGN_OFF = re.compile(
    r"(?:--|(?:(?:with |many |best |kind |kindest |warm |warmest |yours |all the )*"
    r"(?:thanks|thank you|thx|regards|wishes|best|cheers|sincerely|faithfully|truly|respectfully|warmly|yours|br)"
    r"(?: again| in advance| so much| a lot| (?:and|&) (?:best |kind )?regards)?))[,.!]*",
    re.IGNORECASE,
)
_POSTSCRIPT = re.compile(r"p\.? ?(?:p\.? ?)?s\b", re.IGNORECASE)
_PLAIN_WORD = re.compile(r"(?<!\S)[a-z][a-z']*+(?=[\s,.!?]|$)")
_LINKING_WORDS = {"of", "and", "at", "for", "the", "de", "van", "von", "der"}
_SPEAKING = re.compile(r"\b(?:please|pls|i|me|my|we|us|our|you|also)\b|\?$", re.IGNORECASE)

_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|(?<=[.!?][\"”')])\s+")
_ABBREVIATION = re.compile(r"(?:\b(?i:mrs?|ms|dr|prof|e\.g|i\.e|vs|approx|acct|ref|p\.s)|(?<!\S)[A-HJ-Z])\.$")
# Mail programs break lines at about 72 columns, in the middle of a sentence.
_WRAPPED_LINE = re.compile(r"(?<=[^\n]{55}[\w,])\n(?=[a-z]|I\b)")


def own_words(ticket: str) -> str:
    """The ticket without hidden markup, quoted mail, greeting, signature and footer; all of it if that is all."""
    lines = [" ".join(line.split()) for line in _visible(ticket.replace(ERASED, "")).splitlines()]
    for remove in (without_history, _without_footer, _without_signature, _without_greeting):
        remaining = remove(lines)
        if any(remaining):
            lines = remaining
    return "\n".join(line for line in lines if line) or ticket.strip()


def sentences(text: str) -> list[str]:
    """Every word of the text, in order, parted at the ends of sentences and of lines."""
    found = []
    for line in _WRAPPED_LINE.sub(" ", text).splitlines():
        pieces: list[str] = []
        for piece in _SENTENCE_END.split(" ".join(line.split())):
            pieces.append(piece)
            if not _ABBREVIATION.search(piece):
                found.append(" ".join(pieces))
                pieces = []
        found.append(" ".join(pieces))
    return [sentence for sentence in found if sentence]


def sentences_about(text: str, subject: re.Pattern[str]) -> str:
    return " ".join(sentence for sentence in sentences(text) if subject.search(sentence))


def _visible(ticket: str) -> str:
    text = _MARKDOWN_COMMENT.sub("", _COMMENT.sub("", ticket))
    for passage in hidden_text(text).splitlines()[:_MAX_HIDDEN_PASSAGES]:
        # One word may be an attribute's value that the writer also uses.
        if " " in passage.strip():
            text = text.replace(passage, "")
    text = _TAG.sub("", _BREAKING_TAG.sub("\n", _HTML_QUOTE.sub("\n", text)))
    return _INVISIBLE.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def without_history(lines: list[str]) -> list[str]:
    """Earlier mail goes. The body of a forwarded mail stays, since it is what the sender wants read."""
    kept: list[str] = []
    forwarding = False
    for number, line in enumerate(lines):
        following = next((later for later in lines[number + 1 : number + 4] if later), "")
        forwarding = forwarding or bool(_FORWARDED.fullmatch(line))
        attribution = _ATTRIBUTION.fullmatch(line) or (
            following.endswith("wrote:") and line[-1:] not in ".?!" and _ATTRIBUTION.fullmatch(f"{line} {following}")
        )
        quotes_are_marked = any(later.startswith(">") for later in lines[number + 1 : number + 5])
        headers_start = not forwarding and _starts_headers(lines[number : number + 5])
        if any(kept[-50:]) and (_ORIGINAL.fullmatch(line) or headers_start or (attribution and not quotes_are_marked)):
            break
        framing = attribution or _ORIGINAL.fullmatch(line) or _FORWARDED.fullmatch(line) or _is_header(line)
        if not (framing or line.startswith(">") or line.endswith("> wrote:") or line == "wrote:"):
            kept.append(_SUBJECT.sub("", line))
    return kept


def _starts_headers(lines: list[str]) -> bool:
    """Mail headers include a date or a subject, which "From: one plan, To: another" does not."""
    fields = [line.partition(": ")[0].lower() for line in lines]
    return fields[0] == "from" and not {"sent", "date", "subject"}.isdisjoint(fields)


def _is_header(line: str) -> bool:
    return bool(_HEADER.match(line)) and len(_PLAIN_WORD.findall(line)) < 3


def _without_footer(lines: list[str]) -> list[str]:
    """A footer runs to the end of its paragraph."""
    kept = []
    in_footer = False
    for line in lines:
        in_footer = bool(line) and not _POSTSCRIPT.match(line) and (in_footer or bool(_FOOTER.match(line)))
        if not (in_footer or is_a_devices_signature(line)):
            kept.append(line)
    return [line.strip() for line in without_notices("\n".join(kept)).split("\n")]


def is_a_devices_signature(line: str) -> bool:
    return bool(_DEVICE.fullmatch(line))


def _without_signature(lines: list[str]) -> list[str]:
    """After a sign-off, only lines that read as prose stay: a request may follow "Thanks"."""
    kept = []
    said_something = signed_off = False
    for line in lines:
        if said_something and _is_sign_off(line):
            signed_off = True
        elif not signed_off or _is_prose(line):
            kept.append(line)
            said_something = said_something or bool(line and not _GREETING.fullmatch(line))
    return kept


def _is_sign_off(line: str) -> bool:
    phrase, _, name = line.partition(",")
    return bool(_SIGN_OFF.fullmatch(phrase)) and not _is_prose(name)


def _is_prose(line: str) -> bool:
    """Names, titles and addresses are capitalised, and speak to nobody."""
    plain_words = [word for word in _PLAIN_WORD.findall(line) if word not in _LINKING_WORDS]
    mostly_plain = bool(plain_words) and len(line.split()) > 1 and 2 * len(plain_words) >= len(line.split())
    return bool(mostly_plain or _POSTSCRIPT.match(line) or _SPEAKING.search(line))


def _without_greeting(lines: list[str]) -> list[str]:
    return [line[greeting.end() :] if (greeting := _GREETING.match(line)) else line for line in lines]
