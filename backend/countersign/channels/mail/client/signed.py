"""Take the message out of S/MIME's opaque form, where it is wrapped in its signature. The signature is not checked."""

from asn1crypto import cms

from countersign.channels.mail.client.attachments import given_name
from countersign.channels.mail.client.mime import Part

SMIME_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime")


def is_smime(part: Part) -> bool:
    """A signed document, such as invoice.pdf.p7m, has the same type and is no message."""
    name = given_name(part).lower()
    return name == "smime.p7m" or (part.media_type in SMIME_TYPES and not name)


def signed_content(part: Part) -> bytes | None:
    """None if it is encrypted, or damaged."""
    try:
        wrapper = cms.ContentInfo.load(part.content())
        if wrapper["content_type"].native != "signed_data":
            return None
        content = wrapper["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError):
        return None
    return content if isinstance(content, bytes) else None
