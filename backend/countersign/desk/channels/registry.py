"""Every channel. A new one is added here, and nowhere else."""

from countersign.desk.channels.api import ApiChannel
from countersign.desk.channels.protocol import Channel
from countersign.desk.mail.channel import MailChannel
from countersign.postgres.pools import Pool
from countersign.settings import Settings


def all_channels(settings: Settings, pool: Pool | None = None) -> list[Channel]:
    """Also those that are not configured, since they may hold what is to be erased. `pool` keeps renewed tokens."""
    return [ApiChannel(), MailChannel.of(settings, pool)]
