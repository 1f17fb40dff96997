"""Every helpdesk. A new one is added here, and nowhere else."""

from countersign.channels.chatwoot.desk import ChatwootDesk
from countersign.channels.helpdesk.protocol import Helpdesk
from countersign.channels.zendesk.desk import ZendeskDesk
from countersign.settings import Settings


def all_helpdesks(settings: Settings) -> list[Helpdesk]:
    """Also those that are not configured, whose `account` is None."""
    return [ZendeskDesk(settings), ChatwootDesk(settings)]
