"""The company's own database."""

from countersign.settings.section import Section


class SourceSettings(Section):
    pass
