"""The company's own database and help centre. Only the execute workers need these."""

from typing import Annotated

from pydantic import Field, SecretStr

from countersign.settings.section import Section


class SourceSettings(Section):
    source_database_url: SecretStr | None = None
    source_interval: Annotated[float, Field(ge=1, le=604_800)] = 3600  # Seconds from one pass's end to the next.
    source_timeout: Annotated[float, Field(gt=0, le=600)] = 20  # Seconds for reading one customer afresh.
    help_centre_interval: Annotated[float, Field(ge=1, le=86_400)] = 300  # Seconds from one listing to the next.
