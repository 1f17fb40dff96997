"""Every help centre. A new one is added here, and nowhere else."""

from countersign.channels.chatwoot.portals import ChatwootPortals
from countersign.channels.zendesk.help_center import ZendeskHelpCenter
from countersign.company.help_centre.protocol import HelpCentre
from countersign.settings import Settings


def configured_help_centres(settings: Settings) -> list[HelpCentre]:
    centres: list[HelpCentre] = []
    if settings.zendesk_articles:
        centres.append(ZendeskHelpCenter(settings))
    if settings.chatwoot_articles:
        centres.append(ChatwootPortals(settings))
    return centres
