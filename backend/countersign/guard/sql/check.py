"""Parse a query, check it, and write out the SQL to run."""

import functools
from collections.abc import Sequence
from itertools import accumulate

from sqlglot import Dialect, ErrorLevel, ParseError, TokenType, exp
from sqlglot.tokenizer_core import Token

from countersign.guard.sql.extra import ExtraTable
from countersign.guard.sql.growth import check_growth
from countersign.guard.sql.names import check_names
from countersign.guard.sql.refusal import SqlRefused
from countersign.guard.sql.syntax import check_syntax
from countersign.guard.sql.views import VIEWS, Views
from countersign.guard.text import storable

MAX_ROWS = 50

_MAX_CHARACTERS = 4000
_MAX_NESTING = 10
# Counts the nodes that the parser discards too. It backtracks exponentially on some input, such as joins with no ON.
_MAX_NODES = 3000
_POSTGRES = Dialect.get_or_raise("postgres")
_NESTING = {TokenType.L_PAREN: 1, TokenType.L_BRACKET: 1, TokenType.R_PAREN: -1, TokenType.R_BRACKET: -1}
_BEFORE_A_TYPE = (TokenType.DCOLON, TokenType.ALIAS)
_STARTS_A_LENGTH = (TokenType.STRING, TokenType.NUMBER, TokenType.L_PAREN, TokenType.VAR)
_ONE_SELECT = "Write exactly one SELECT statement. The data can only be read."
_TOO_COMPLEX = "The query is too complex, or nested too deeply. Write a simpler one."


def check_select(sql: str, tables: Sequence[ExtraTable] = ()) -> str:
    """The SQL to run in place of `sql`: the same query, without comments, for at most `MAX_ROWS` rows.

    Raises `SqlRefused`, and nothing else.
    """
    if len(sql) > _MAX_CHARACTERS:
        raise SqlRefused(f"The query is too long. Keep it under {_MAX_CHARACTERS} characters.")
    if storable(sql) != sql:
        raise SqlRefused("The query holds a character that Postgres cannot read. Use plain text.")
    return _rewritten(sql, tuple((table.name, tuple(table.columns)) for table in tables))


@functools.lru_cache(maxsize=128)
def _rewritten(sql: str, tables: tuple[tuple[str, tuple[str, ...]], ...]) -> str:
    """Remembered, since a query names no customer, and so the same few come again and again."""
    views = {**VIEWS, **dict(tables)}  # A further table takes the place of a view that has its name.
    try:
        rewritten = _write(_limited(_checked(sql, views)))
        # Postgres runs the text, not the tree, so a slip in writing it out must not go unchecked.
        _checked(rewritten, views)
    except SqlRefused:
        raise
    except ParseError as error:
        if "number of AST nodes" in str(error):
            raise SqlRefused(_TOO_COMPLEX) from error
        near = error.errors[0].get("highlight") if error.errors else None
        place = f" near {near[:40]!r}" if near else ""
        raise SqlRefused(f"The query has a syntax error{place}. Write one PostgreSQL SELECT.") from error
    except RecursionError as error:
        raise SqlRefused(_TOO_COMPLEX) from error
    except Exception as error:
        # On malformed input sqlglot raises built-in errors as well as its own.
        raise SqlRefused("The query could not be read. Close every quote, and use plain PostgreSQL.") from error
    return rewritten


def _checked(sql: str, views: Views) -> exp.Query:
    query = _POSTGRES.parser(max_nodes=_MAX_NODES).parse(_statement(sql), sql)[0]
    while isinstance(query, exp.Subquery) and query.is_wrapper:
        query = query.this
    if not isinstance(query, exp.Select | exp.SetOperation):
        raise SqlRefused(_ONE_SELECT)
    check_syntax(query)
    check_names(query, views)
    check_growth(query)
    return query


def _statement(sql: str) -> list[Token]:
    """The tokens of one statement, which are cheap to look over before they are parsed."""
    tokens = _POSTGRES.tokenize(sql)
    while tokens and tokens[-1].token_type is TokenType.SEMICOLON:
        tokens.pop()
    kinds = [token.token_type for token in tokens]
    if not kinds or kinds[0] not in (TokenType.SELECT, TokenType.WITH, TokenType.L_PAREN):
        raise SqlRefused(_ONE_SELECT)
    if TokenType.SEMICOLON in kinds:
        raise SqlRefused(_ONE_SELECT)
    if max(accumulate(_NESTING.get(kind, 0) for kind in kinds)) > _MAX_NESTING:
        raise SqlRefused(_TOO_COMPLEX)
    for token, before, after in zip(tokens[1:], kinds, [*kinds[2:], None], strict=False):
        # The column of `subscriptions`. In `ORDER BY interval DESC`, sqlglot would take DESC for a length of time.
        if token.token_type is TokenType.INTERVAL and before not in _BEFORE_A_TYPE and after not in _STARTS_A_LENGTH:
            token.token_type = TokenType.VAR
    return tokens


def _limited(query: exp.Query) -> exp.Query:
    query.set("limit", exp.Limit(expression=exp.Literal.number(min(_rows_asked_for(query), MAX_ROWS))))
    return query


def _rows_asked_for(query: exp.Query) -> int:
    limit = query.args.get("limit")
    if limit is None:
        return MAX_ROWS
    count = (limit.args.get("count") or exp.Literal.number(1)) if isinstance(limit, exp.Fetch) else limit.expression
    if isinstance(count, exp.Null) or (isinstance(count, exp.Var) and count.name.upper() == "ALL"):
        return MAX_ROWS
    if not (isinstance(count, exp.Literal) and count.is_int):
        raise SqlRefused(f"LIMIT takes a whole number, up to {MAX_ROWS}.")
    return int(count.name)


def _write(query: exp.Query) -> str:
    return query.sql(_POSTGRES, comments=False, unsupported_level=ErrorLevel.RAISE)
