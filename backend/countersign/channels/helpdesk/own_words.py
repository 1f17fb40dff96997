"""Parts what a comment's writer said from the history that it quotes, as is done for mail."""

from countersign.channels.mail.client.letter import Unreadable
from countersign.channels.mail.client.markup import TagAllowance
from countersign.channels.mail.client.passages import text_and_quoted
from countersign.channels.mail.client.rendering import Body, render


def of_html(html: str) -> tuple[str, str]:
    """A helpdesk's own plain text shows hidden text like any other, so the HTML is read wherever there is some."""
    try:
        body = render(html, TagAllowance())
    except Unreadable:
        return "", ""
    return text_and_quoted(body, len(body.lines))


def of_text(text: str) -> tuple[str, str]:
    lines = text.splitlines()
    return text_and_quoted(Body(lines), len(lines))
