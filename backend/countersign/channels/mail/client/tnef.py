"""Unpack Outlook's winmail.dat (TNEF) into an ordinary MIME message.

`tnefparse` trusts the counts in a file, so a damaged one can keep it looping for hours or fill the memory. It
therefore runs in a process of its own, with limits on both.
"""

import logging
import mimetypes
import resource
import subprocess
import sys
from contextlib import suppress
from email.message import EmailMessage

_MOST_CPU_SECONDS, _MOST_SECONDS = 3, 30
_MOST_MEMORY = 512 * 2**20


def as_mime(winmail: bytes) -> bytes | None:
    """None if it cannot be unpacked."""
    command = [sys.executable, "-P", "-m", __name__]
    try:
        return subprocess.run(command, input=winmail, capture_output=True, timeout=_MOST_SECONDS, check=True).stdout
    except subprocess.SubprocessError:
        return None


def _convert(winmail: bytes) -> bytes:
    from striprtf.striprtf import rtf_to_text
    from tnefparse import TNEF

    packed, message = TNEF(winmail, do_checksum=False), EmailMessage()
    body = packed.htmlbody or packed.body
    if not body:
        body = rtf_to_text((packed.rtfbody or b"").decode("latin-1"), errors="replace")  # type: ignore[no-untyped-call]
    subtype = "html" if packed.htmlbody else "plain"
    if isinstance(body, str):
        message.set_content(body, subtype, cte="base64")
    else:
        message.set_content(body.rstrip(b"\0"), "text", subtype, params={"charset": packed.codepage or ""})
    for file in packed.attachments:
        name = " ".join(file.long_filename().split())
        media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
        message.add_attachment(file.data, *media_type.split("/"), filename=name)
    return message.as_bytes()


if __name__ == "__main__":
    logging.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (_MOST_CPU_SECONDS, _MOST_CPU_SECONDS))
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    sys.stdout.buffer.write(_convert(sys.stdin.buffer.read()))
