"""The allow-list for SQL that a model wrote."""

from countersign.guard.sql.check import MAX_ROWS, check_select
from countersign.guard.sql.extra import ExtraTable, with_tables
from countersign.guard.sql.refusal import SqlRefused
from countersign.guard.sql.views import ALL_VIEWS, OPTIONAL_VIEWS, VIEWS

__all__ = [
    "ALL_VIEWS",
    "MAX_ROWS",
    "OPTIONAL_VIEWS",
    "VIEWS",
    "ExtraTable",
    "SqlRefused",
    "check_select",
    "with_tables",
]
