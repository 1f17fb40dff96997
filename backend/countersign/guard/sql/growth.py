"""Refuse a query whose values could be far larger than the stored ones.

`a || a` is harmless once, but thirty chained subqueries that each double a value make a gigabyte out of one byte.
"""

from math import prod

from sqlglot import exp

from countersign.guard.sql.refusal import SqlRefused

_MAX_GROWTH = 1000
# A nominal number of rows: what one aggregate gathers, and what each join multiplies that by.
_ROWS = 5
_GATHERING = (exp.GroupConcat, exp.ArrayAgg)


def check_growth(query: exp.Query) -> None:
    for replace in query.find_all(exp.Replace):
        old, new = replace.expression, replace.args.get("replacement")
        if not (old.is_string and new and new.is_string and len(new.name) <= len(old.name)):
            raise SqlRefused("replace() may only put a constant in place of one at least as long. Leave it out.")
    for to_char in query.find_all(exp.TimeToStr):
        if not to_char.args["format"].is_string:
            raise SqlRefused("to_char() takes a constant format, such as 'YYYY-MM-DD'.")
    # Any SELECT may feed any other, so their factors multiply.
    growth = prod(max(1, _widest_part(select)) for select in query.find_all(exp.Select))
    if query.find(*_GATHERING):
        growth *= _ROWS ** len(list(query.find_all(exp.Join)))
    if growth > _MAX_GROWTH:
        raise SqlRefused("The query could build very large values. Select plain columns, without joining text up.")


def _copies(node: exp.Expr) -> int:
    """How many stored values the expression can hold, at most."""
    if isinstance(node, exp.Column | exp.Select) or node.is_string:
        return 1
    if isinstance(node, exp.DPipe | exp.Concat):
        return sum(map(_copies, node.iter_expressions()))
    if isinstance(node, exp.ConcatWs | exp.Tuple | exp.Array) and not _is_only_a_list(node):
        # Separators repeat, and a row or an array doubles its quotes each time it becomes text.
        return 2 * sum(map(_copies, node.iter_expressions()))
    return _widest_part(node) * (_ROWS if isinstance(node, _GATHERING) else 1)


def _widest_part(node: exp.Expr) -> int:
    return max(map(_copies, node.iter_expressions()), default=0)


def _is_only_a_list(node: exp.Expr) -> bool:
    """As in `DISTINCT ON (a, b)` or `= ANY (ARRAY['a', 'b'])`, which make no value that could be passed on."""
    parent = node.parent.parent if isinstance(node.parent, exp.Paren) else node.parent
    return isinstance(parent, exp.Predicate | exp.Any) or (parent is not None and parent.arg_key == "distinct")
