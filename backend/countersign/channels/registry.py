"""Every channel. A new one is added here, or to `helpdesk/clients.py` if it is a helpdesk."""

from countersign.channels.api import ApiChannel
from countersign.channels.helpdesk.channel import HelpdeskChannel
from countersign.channels.helpdesk.clients import all_helpdesks
from countersign.channels.mail.channel import MailChannel
from countersign.channels.protocol import Channel
from countersign.postgres.pools import Pool
from countersign.settings import Settings


def all_channels(settings: Settings, pool: Pool | None = None) -> list[Channel]:
    """Also those that are not configured, since they may hold what is to be erased. `pool` keeps renewed tokens."""
    console_url = str(settings.public_url) if settings.public_url else None
    helpdesks = (HelpdeskChannel(desk, console_url) for desk in all_helpdesks(settings))
    return [ApiChannel(), MailChannel.of(settings, pool), *helpdesks]
