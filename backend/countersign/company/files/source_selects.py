"""What each SELECT of `source.toml` must return, and how much of that can be told from its text."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from sqlglot import Dialect, TokenError, TokenType, exp
from sqlglot.tokenizer_core import Token

_POSTGRES = Dialect.get_or_raise("postgres")
_MAX_SYNTAX_NODES = 20_000


@dataclass(frozen=True)
class Shape:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    amount: str | None = None  # The column that may have `_minor` after its name, and then holds minor units.
    # Elsewhere an unknown column is refused: `refund_id` for `refunds_id` would change what is owed.
    others_allowed: bool = False

    @property
    def known(self) -> tuple[str, ...]:
        in_minor_units = (f"{self.amount}_minor",) if self.amount else ()
        return tuple(dict.fromkeys((*self.required, *self.optional, *in_minor_units)))

    def requiring(self, column: str) -> Self:
        return replace(self, required=(*self.required, column))

    def fault_in(self, columns: Sequence[str]) -> str | None:
        for column in columns:
            if column in self.known and columns.count(column) > 1:
                return f"it returns {column} twice. Keep one."
            if column not in self.known and not self.others_allowed:
                closest = difflib.get_close_matches(column.lower(), self.known, n=1)
                fix = f"Did you mean {closest[0]}?" if closest else f"The columns are {', '.join(self.known)}."
                return f"it returns the unknown column {column[:63]!r}. {fix} Name it with AS, or leave it out."
        if missing := [column for column in self.required if column not in (*columns, self.amount)]:
            return f"it does not return {', '.join(missing)}. Add each, with AS where its name differs."
        amounts = sum(column in columns for column in (self.amount, f"{self.amount}_minor"))
        if self.amount and (amounts > 1 or (not amounts and self.amount in self.required)):
            return f"it must return exactly one of {self.amount} and {self.amount}_minor."
        return None


SHAPES = {
    "customers": Shape(
        ("id", "name", "email", "plan", "status"), ("company", "monthly_amount", "currency", "stripe_id")
    ),
    "contacts": Shape(("customer_id", "email"), ("name", "role")),
    "billing": Shape(
        ("id", "customer_id", "kind", "status", "occurred_at", "amount"),
        ("currency", "description", "refunds_id", "reference", "countersign_action", "invoice_id"),
        amount="amount",
    ),
    "incidents": Shape(("id", "title", "started_at", "ended_at"), ("only_for",)),
    "subscriptions": Shape(
        ("id", "customer_id", "plan", "status", "interval", "period_start", "period_end"),
        (
            *("quantity", "unit_amount", "currency", "discount_percent", "trial_end", "cancel_at", "parent_id"),
            *("reference", "item_reference"),
        ),
        amount="unit_amount",
    ),
    "invoices": Shape(
        ("id", "customer_id", "status", "issued_at", "total"),
        (
            *("number", "subscription_id", "currency", "due_at", "url", "failure_reason", "next_attempt_at"),
            *("period_start", "period_end"),
        ),
        amount="total",
    ),
    "invoice_lines": Shape(("id", "invoice_id", "kind", "description", "amount"), ("quantity",), amount="amount"),
    "facts": Shape(("customer_id", "label", "value"), ("audience",)),
}


def fault_in(select: str, shape: Shape) -> str | None:
    try:
        kinds = [token.token_type for token in _tokens(select)]
    except TokenError:
        return "a quote or a comment in it is not closed."
    if not kinds or kinds[0] not in (TokenType.SELECT, TokenType.WITH, TokenType.L_PAREN):
        return "this is not a SELECT. Write one, since the source is only read."
    if TokenType.SEMICOLON in kinds:
        return "this is more than one statement. Write one SELECT."
    if kinds.count(TokenType.L_PAREN) != kinds.count(TokenType.R_PAREN):
        return "its brackets do not pair up."
    columns = columns_of(select)
    return None if columns is None else shape.fault_in(columns)


def without_terminator(select: str) -> str:
    """Without a closing semicolon or comment, so that it can be nested."""
    return select[: _tokens(select)[-1].end + 1]


def columns_of(select: str) -> list[str] | None:
    """None where only Postgres can tell: it knows more syntax than this parser, and what `*` stands for."""
    try:
        query = _POSTGRES.parser(max_nodes=_MAX_SYNTAX_NODES).parse(_tokens(select), select)[0]
    except Exception:  # On malformed input sqlglot raises built-in errors as well as its own.
        return None
    names = [_name_of(result) for result in query.selects] if isinstance(query, exp.Query) else [None]
    return None if None in names else [name for name in names if name]


def _name_of(result: exp.Expr) -> str | None:
    while isinstance(result, exp.Cast | exp.Paren):
        result = result.this
    name = result.args.get("alias") or (result.this if isinstance(result, exp.Column) else None)
    if not isinstance(name, exp.Identifier):
        return None
    return name.name if name.quoted else name.name.lower()


def _tokens(select: str) -> list[Token]:
    tokens = _POSTGRES.tokenize(select)
    while tokens and tokens[-1].token_type is TokenType.SEMICOLON:
        tokens.pop()
    return tokens
