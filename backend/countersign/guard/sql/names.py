"""Resolve every table and column name as Postgres would, and refuse those that lead outside the views."""

import string
from collections.abc import Iterator

from sqlglot import exp

from countersign.guard.sql.refusal import SqlRefused
from countersign.guard.sql.views import ALL_VIEWS, Views

_MAX_SOURCES = 16
_MAX_STARS = 10
# Postgres lowers only ASCII. `str.lower` would also turn the Kelvin sign into "k".
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
# Postgres calls these as functions even where a column has the name.
_BARE_FUNCTIONS = {"user", "current_role", "current_catalog", "current_schema", "session_user", "system_user"}


def check_names(query: exp.Query, views: Views) -> None:
    """`views` are those that a refusal names. The optional ones may be read even if they are not among them."""
    advice = f"Read only from {', '.join(views)}, with no schema."
    sources = [clause.this for clause in query.find_all(exp.From, exp.Join)]
    stars = [star for star in query.find_all(exp.Star) if not isinstance(star.parent, exp.Count)]
    if len(sources) > _MAX_SOURCES or len(stars) > _MAX_STARS:
        raise SqlRefused("The query reads too many tables. Write a simpler one.")
    for table in query.find_all(exp.Table):
        _check_table(table, {**ALL_VIEWS, **views}, advice)
    for source in sources:
        _check_source(source, advice)
    for column in query.find_all(exp.Column):
        _check_column(column, advice)


def _check_table(table: exp.Table, views: Views, advice: str) -> None:
    if not isinstance(table.this, exp.Identifier):
        raise SqlRefused(f"A function cannot be read as a table. {advice}")
    if table.args.get("db") or table.args.get("catalog"):
        raise SqlRefused(f"Names with a schema are not allowed. {advice}")
    if _name(table.this) not in views and _cte_named_by(table) is None:
        raise SqlRefused(f"There is no view {table.name[:63]}. {advice}")
    table.meta["columns"] = views.get(_name(table.this))


def _check_source(source: exp.Expr, advice: str) -> None:
    if not isinstance(source, exp.Table) and not isinstance(_unwrapped(source), exp.Select | exp.SetOperation):
        raise SqlRefused(f"FROM and JOIN take a view or a SELECT; put no brackets around a join. {advice}")


def _check_column(column: exp.Column, advice: str) -> None:
    """Postgres reads an unknown `b.name` as the call `name(b)`, and an unknown `b` as a whole row."""
    if column.args.get("db"):
        raise SqlRefused(f"Names with a schema are not allowed. {advice}")
    if column.is_star:
        if not isinstance(column.parent, exp.Select | exp.Count):
            raise SqlRefused("A whole row cannot be used as a value. Name its columns.")
        return
    name, sources = _name(column.this), list(_sources_in_scope(column))
    if qualifier := column.args.get("table"):
        sources = [source for source in sources if _source_name(source) == _name(qualifier)]
        if not sources:
            raise SqlRefused(f"{column.table[:63]} is not named in FROM or JOIN. Add it, or correct the name.")
        known = all(name in _columns_of(source) for source in sources)
    elif name in _BARE_FUNCTIONS and not column.this.quoted:
        known = False
    else:
        known = any(name in _columns_of(source) for source in sources) or name in _results_in_scope(column)
    if not known:
        choices = dict.fromkeys(choice for source in sources for choice in _columns_of(source) if choice)
        raise SqlRefused(f"There is no column {name[:63]} here. The columns are: {', '.join(choices) or 'none'}.")


def _name(identifier: exp.Expr) -> str:
    return identifier.name if identifier.args.get("quoted") else identifier.name.translate(_LOWER_CASE)


def _ancestry(node: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    """Each node from this one upwards, with its parent."""
    while node.parent is not None:
        yield node, node.parent
        node = node.parent


def _cte_named_by(table: exp.Table) -> exp.CTE | None:
    for child, parent in _ancestry(table):
        visible: list[exp.CTE] = []
        if isinstance(parent, exp.With):
            # A CTE sees those before it. Its own name, and later ones, still mean whatever they mean outside.
            visible = parent.expressions[: child.index]
        elif isinstance(parent, exp.Query) and not isinstance(child, exp.With):
            visible = parent.ctes
        for cte in visible:
            if _name(cte.args["alias"].this) == _name(table.this):
                return cte
    return None


def _sources_of(select: exp.Expr) -> list[exp.Expr]:
    """In the order written. sqlglot hangs a nested join on the source before it."""
    clauses = [select.args.get("from_"), *(select.args.get("joins") or ())]
    return [source for clause in clauses if clause for source in (clause.this, *_sources_of_nested(clause.this))]


def _sources_of_nested(source: exp.Expr) -> list[exp.Expr]:
    return _sources_of(source) if source.args.get("joins") else []


def _sources_in_scope(column: exp.Column) -> Iterator[exp.Expr]:
    """A CTE, or a subquery in FROM, does not see the sources of the SELECT that it belongs to."""
    blind = False
    for child, parent in _ancestry(column):
        is_subquery_source = isinstance(parent, exp.From | exp.Join) and child is parent.this
        if isinstance(child, exp.With) or (is_subquery_source and not isinstance(child, exp.Lateral)):
            blind = True
        if isinstance(parent, exp.Select | exp.SetOperation):
            yield from () if blind else _sources_of(parent)
            blind = False


def _results_in_scope(column: exp.Column) -> list[str]:
    """ORDER BY, GROUP BY and DISTINCT ON may name a column of the result, though not inside an expression."""
    clause = column.parent
    while isinstance(clause, exp.Ordered | exp.Tuple | exp.Rollup):
        clause = clause.parent
    if isinstance(clause, exp.Order | exp.Group | exp.Distinct) and isinstance(clause.parent, exp.Query):
        return _results_of(clause.parent)
    return []


def _source_name(source: exp.Expr) -> str | None:
    if alias := source.args.get("alias"):
        return _name(alias.this)
    return _name(source.this) if isinstance(source, exp.Table) else None


def _columns_of(source: exp.Expr) -> list[str]:
    if not isinstance(source, exp.Table):
        columns = _results_of(source)
    elif cte := _cte_named_by(source):
        columns = _columns_of(cte)
    else:
        columns = list(source.meta["columns"])
    renamed = [_name(column) for column in source.args["alias"].columns] if source.args.get("alias") else []
    return renamed + columns[len(renamed) :]


def _unwrapped(query: exp.Expr) -> exp.Expr:
    while isinstance(query, exp.Subquery | exp.Lateral | exp.CTE):
        query = query.this
    return query


def _results_of(query: exp.Expr) -> list[str]:
    query = _unwrapped(query)
    if isinstance(query, exp.SetOperation):
        return _results_of(query.this)
    return [name for result in query.expressions for name in _names_of_result(result, query)]


def _names_of_result(result: exp.Expr, select: exp.Expr) -> list[str]:
    if isinstance(result, exp.Star | exp.Column) and result.is_star:
        qualifier = result.args.get("table")
        sources = [s for s in _sources_of(select) if not qualifier or _source_name(s) == _name(qualifier)]
        return [name for source in sources for name in _columns_of(source)]
    while isinstance(result, exp.Cast | exp.Paren | exp.Filter | exp.Window):
        result = result.this
    if isinstance(result, exp.Alias):
        return [_name(result.args["alias"])]
    if isinstance(result, exp.Column):
        return [_name(result.this)]
    # Postgres names an unnamed result after its function.
    return [result.key if isinstance(result, exp.Count | exp.Sum | exp.Min | exp.Max | exp.Avg) else ""]
