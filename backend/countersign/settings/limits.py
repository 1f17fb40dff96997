"""Rate limits, the answer cache and the model budget."""

from countersign.settings.section import Section


class LimitSettings(Section):
    pass
