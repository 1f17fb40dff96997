"""Reads `source.toml`, which says where a company's own systems keep its customers and their money."""

import re
from collections.abc import Iterator
from functools import cached_property
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict

from countersign.company.files.source_selects import SHAPES, Shape, columns_of, fault_in, without_terminator
from countersign.company.files.toml_file import KeyPath, Mistake, TomlFile
from countersign.errors import SetupError
from countersign.guard.secrets import redact
from countersign.guard.sql import ExtraTable, SqlRefused, check_select
from countersign.guard.sql.extra import SHARED_VIEW, ColumnType
from countersign.settings import PREFIX

SOURCE_FILE = "source.toml"

# All of this goes into every prompt that asks for SQL.
_MAX_TABLES = 20
_MAX_COLUMNS = 40
_MAX_DESCRIPTION_LENGTH = 1_000
_NAME = re.compile("[a-z][a-z0-9_]{0,62}")
# A further table may have the name of any other table of ours. It then takes that one's place in a model's queries.
_RESERVED = ("customers", "contacts", "billing", "incidents", "tickets", SHARED_VIEW)


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class PostgresSection(_Section):
    customers: str | None = None
    contacts: str | None = None
    billing: str | None = None
    incidents: str | None = None
    subscriptions: str | None = None
    invoices: str | None = None
    invoice_lines: str | None = None
    facts: str | None = None
    time_zone: ZoneInfo = ZoneInfo("UTC")


class StripeSection(_Section):
    customers: bool = False
    billing: bool = False
    subscriptions: bool = False

    @property
    def tables(self) -> list[str]:
        with_subscriptions = ["invoices", "invoice_lines"] if self.subscriptions else []
        return [table for table, is_on in self if is_on] + with_subscriptions


class TableSection(_Section):
    description: str
    select: str
    columns: dict[str, ColumnType]
    sensitive: tuple[str, ...] = ()


class Source(_Section):
    postgres: PostgresSection = PostgresSection()
    stripe: StripeSection = StripeSection()
    tables: dict[str, TableSection] = {}

    @cached_property
    def selects(self) -> dict[str, str]:
        """What is asked of their Postgres, by the table that it fills."""
        return {table: without_terminator(select) for table, select in _written(self).items()}

    @cached_property
    def further(self) -> dict[str, str]:
        """The name of each further table, by its key in `selects`, which differs where we have a table of that name."""
        return {f"tables.{name}" if name in SHAPES else name: name for name in self.tables}

    @cached_property
    def origins(self) -> dict[str, str]:
        return dict.fromkeys(self.selects, "Postgres") | dict.fromkeys(self.stripe.tables, "Stripe")

    def shape_of(self, table: str) -> Shape:
        if table in self.further:
            extra = self.tables[self.further[table]]
            copied = (column for column in extra.columns if column not in (*extra.sensitive, "customer_id"))
            return Shape(("customer_id", *copied), others_allowed=True)
        if table == "customers" and self.stripe.billing:
            return SHAPES[table].requiring("stripe_id")
        return SHAPES[table]

    @cached_property
    def extra_tables(self) -> tuple[ExtraTable, ...]:
        return tuple(
            ExtraTable(name, " ".join(table.description.split()), table.columns) for name, table in self.tables.items()
        )

    @property
    def sensitive_columns(self) -> tuple[str, ...]:
        return tuple(f"{name}.{column}" for name, table in self.tables.items() for column in table.sensitive)


def parse_source(text: str) -> Source | None:
    """None for a file that holds only comments."""
    source = TomlFile(SOURCE_FILE, Source, text).parse(_contradictions)
    return source if source.model_fields_set else None


def unchecked_selects(text: str) -> Iterator[str]:
    """A note for each SELECT whose columns only their database can tell."""
    file = TomlFile(SOURCE_FILE, Source, text)
    source = file.parse(_contradictions)
    for table, select in source.selects.items():
        if columns_of(select) is None:
            yield file.located(_path_of(source, table), "its syntax and columns could not be checked offline.")


def refuse_credentials(text: str) -> None:
    """Before the file is parsed, since even one with mistakes is stored and shown to staff."""
    for number, line in enumerate(text.split("\n"), start=1):
        if redact(line).has_credential:
            raise SetupError(
                f"{SOURCE_FILE}, line {number}: this looks like a password or a key. Remove it, and give the execute "
                f"workers {PREFIX}SOURCE_DATABASE_URL or {PREFIX}STRIPE_KEY."
            )


def _written(source: Source) -> dict[str, str]:
    own = {table: select for table, select in source.postgres if table in SHAPES and select is not None}
    return own | {key: source.tables[name].select for key, name in source.further.items()}


def _path_of(source: Source, table: str) -> KeyPath:
    return ("tables", source.further[table], "select") if table in source.further else ("postgres", table)


def _contradictions(source: Source) -> Iterator[Mistake]:
    if not source.model_fields_set:
        return
    yield from _faults_in_origins(source)
    if len(source.tables) > _MAX_TABLES:
        yield ("tables",), f"there are more than {_MAX_TABLES} tables. Keep those that support needs."
        return
    for name, extra in source.tables.items():
        yield from ((("tables", name, *path), cause) for path, cause in _faults_in_table(name, extra))
    for table, select in _written(source).items():
        if cause := fault_in(select, source.shape_of(table)):
            yield _path_of(source, table), cause


def _faults_in_origins(source: Source) -> Iterator[Mistake]:
    first = next(section for section in Source.model_fields if section in source.model_fields_set)
    postgres, from_stripe = source.postgres, source.stripe.tables
    for table in from_stripe:
        if getattr(postgres, table) is not None:
            key = table if table in StripeSection.model_fields else "subscriptions"
            yield ("stripe", key), f"[postgres] gives the {table} too. Keep one of the two."
    # Both, or an action would be checked against a file that was loaded once.
    for table in ("customers", "billing"):
        if table not in from_stripe and getattr(postgres, table) is None:
            fix = f"Write a SELECT as {table} under [postgres], or {table} = true under [stripe]."
            yield (first,), f"nothing gives the {table}. {fix}"
    if source.stripe.subscriptions and not source.stripe.billing:
        yield ("stripe", "subscriptions"), "Stripe's invoices need its payments. Write billing = true under [stripe]."
    if postgres.invoice_lines is not None and postgres.invoices is None and "invoices" not in from_stripe:
        yield ("postgres", "invoice_lines"), "lines are found by their invoice. Write a SELECT as invoices too."


def _faults_in_table(name: str, table: TableSection) -> Iterator[Mistake]:
    plain = "Use lower-case letters, digits and _, and no word that SQL reserves."
    if name in _RESERVED:
        yield (), "Countersign has a table of this name. Choose another."
    elif not _can_be_queried(name, "id"):
        yield (), f"a query could not use this name. {plain}"
    if not 0 < len(table.description.strip()) <= _MAX_DESCRIPTION_LENGTH:
        yield ("description",), f"say what a row means, in at most {_MAX_DESCRIPTION_LENGTH:,} characters."
    if not 0 < len(table.columns) <= _MAX_COLUMNS:
        yield ("columns",), f'list 1 to {_MAX_COLUMNS} columns with their types, as in {{ day = "date" }}.'
        return
    for column in table.columns:
        if not _can_be_queried("extra", column):
            yield ("columns", column), f"a query could not use this name. {plain}"
    for column in table.sensitive:
        if column not in table.columns:
            yield ("sensitive",), f"{column[:63]!r} is not among the columns. Correct it."


def _can_be_queried(table: str, column: str) -> bool:
    if not (_NAME.fullmatch(table) and _NAME.fullmatch(column)):
        return False
    try:
        checked = check_select(f"SELECT {column} FROM {table}", [ExtraTable(table, "", {column: "text"})])
    except SqlRefused:
        return False
    return checked.startswith(f"SELECT {column} FROM {table} ")
