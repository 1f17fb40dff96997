"""Where notifications go, from the settings."""

from contextlib import AbstractAsyncContextManager

from countersign.errors import SetupError
from countersign.integrations.signed_post import Endpoint, open_endpoint, signers_from
from countersign.settings import PREFIX, Settings


def events_endpoint(url: str, secret: str) -> AbstractAsyncContextManager[Endpoint]:
    return open_endpoint(url, signers_from(secret, f"{PREFIX}EVENTS_SECRET"))


def console_url(settings: Settings) -> str:
    if settings.public_url is None:
        raise SetupError(
            f"{PREFIX}SLACK_URL needs {PREFIX}PUBLIC_URL, the console's address, for the link to a ticket."
        )
    return str(settings.public_url)
