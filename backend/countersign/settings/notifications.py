"""Outgoing webhooks and Slack."""

from countersign.settings.section import Section


class NotificationSettings(Section):
    pass
