"""Offer a part as a file."""

import mimetypes
import re
import unicodedata

from countersign.channels.mail.client.headers import phrase
from countersign.channels.mail.client.letter import Attachment
from countersign.channels.mail.client.mime import Part

_MOST_CHARACTERS_READ = 500
_LONGEST_STEM_BYTES = 150
_LONGEST_EXTENSION = 12
_RESERVED_CHARACTER = re.compile(r'[<>:"|?*]')
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)", re.IGNORECASE)
_BUILT_IN_TYPES = mimetypes.MimeTypes()


def given_name(part: Part) -> str:
    return part.headers.parameter("content-disposition", "filename") or part.headers.parameter("content-type", "name")


def attachment_of(part: Part) -> Attachment:
    name = _safe(phrase(given_name(part))) or f"attachment{_BUILT_IN_TYPES.guess_extension(part.media_type) or ''}"
    return Attachment(name, part.media_type, part.content())


def _safe(name: str) -> str:
    """No folder, no character that hides or reorders others, and nothing that a file system refuses."""
    name = "".join(filter(str.isprintable, unicodedata.normalize("NFC", name[-_MOST_CHARACTERS_READ:])))
    name = _RESERVED_CHARACTER.sub("_", re.split(r"[/\\]", name)[-1]).lstrip(" .-").rstrip(" .")
    stem, dot, extension = name.rpartition(".")
    if not dot or len(extension) > _LONGEST_EXTENSION:
        stem, dot, extension = name, "", ""
    name = stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore").rstrip(" .") + dot + extension
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name
