"""Hands Postgres many rows as one parameter."""

import json
from collections.abc import Iterable, Mapping
from functools import partial

from psycopg.types.json import Jsonb


def as_records(rows: Iterable[Mapping[str, object]]) -> Jsonb:
    """For `jsonb_populate_recordset`."""
    return Jsonb(list(rows), dumps=partial(json.dumps, default=str))
