"""The allow-list for SQL that a model wrote."""

from countersign.guard.sql.check import MAX_ROWS, check_select
from countersign.guard.sql.extra import ExtraTable, with_tables
from countersign.guard.sql.names import VIEWS
from countersign.guard.sql.refusal import SqlRefused

__all__ = ["MAX_ROWS", "VIEWS", "ExtraTable", "SqlRefused", "check_select", "with_tables"]
