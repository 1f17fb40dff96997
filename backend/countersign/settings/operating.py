"""Logs, metrics, traces and upkeep."""

from countersign.settings.section import Section


class OperatingSettings(Section):
    pass
