"""The mailbox."""

from countersign.settings.section import Section


class MailSettings(Section):
    pass
