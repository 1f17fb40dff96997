"""The constructs, functions and types that a query may use. Whatever is not listed is refused."""

import re

from sqlglot import exp

from countersign.guard.sql.refusal import SqlRefused

# fmt: off
_CLAUSES = {
    exp.Select, exp.Union, exp.Intersect, exp.Except, exp.With, exp.CTE, exp.Subquery, exp.From, exp.Join, exp.Lateral,
    exp.Table, exp.TableAlias, exp.Where, exp.Group, exp.Rollup, exp.Having, exp.Order, exp.Ordered, exp.Distinct,
    exp.Limit, exp.Fetch, exp.LimitOptions, exp.Offset, exp.Window, exp.WindowSpec, exp.Filter, exp.WithinGroup,
}
_VALUES = {
    exp.Column, exp.Identifier, exp.Alias, exp.Star, exp.Literal, exp.Boolean, exp.Null, exp.Var, exp.Interval,
    exp.Paren, exp.Tuple, exp.Array, exp.Cast, exp.DataType, exp.DataTypeParam, exp.Case, exp.If, exp.Kwarg,
}
_OPERATORS = {
    exp.And, exp.Or, exp.Not, exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.NullSafeEQ, exp.NullSafeNEQ,
    exp.Is, exp.In, exp.Between, exp.Like, exp.ILike, exp.Escape, exp.Exists, exp.Any, exp.All, exp.Overlaps,
    exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg, exp.DPipe, exp.AtTimeZone,
}
_FUNCTIONS = {
    exp.Count, exp.Sum, exp.Min, exp.Max, exp.Avg, exp.Stddev, exp.LogicalAnd, exp.LogicalOr, exp.GroupConcat,
    exp.ArrayAgg, exp.PercentileCont, exp.PercentileDisc,
    exp.RowNumber, exp.Rank, exp.DenseRank, exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue,
    exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least, exp.Abs, exp.Round, exp.Floor, exp.Ceil, exp.Trunc, exp.Sign,
    exp.CurrentTimestamp, exp.CurrentDate, exp.Localtimestamp, exp.TimestampTrunc, exp.Extract, exp.Date,
    exp.TimeToStr, exp.StrToDate, exp.MakeInterval,
    exp.Lower, exp.Upper, exp.Initcap, exp.Length, exp.Trim, exp.Left, exp.Right, exp.Substring, exp.SplitPart,
    exp.StrPosition, exp.StartsWith, exp.Concat, exp.ConcatWs, exp.Replace,
}
# No char(n), which pads to any length, and none of the types that look names up in the catalog.
_TYPES = {
    exp.DType.TEXT, exp.DType.VARCHAR, exp.DType.BOOLEAN, exp.DType.SMALLINT, exp.DType.INT, exp.DType.BIGINT,
    exp.DType.DECIMAL, exp.DType.FLOAT, exp.DType.DOUBLE, exp.DType.DATE, exp.DType.TIME, exp.DType.TIMESTAMP,
    exp.DType.TIMESTAMPTZ, exp.DType.INTERVAL,
}
# fmt: on
# Those that sqlglot has no class for. It reads `<> ALL (ARRAY[...])` as a call.
_FUNCTIONS_BY_NAME = {"age", "timezone", "all"}
_NODES = _CLAUSES | _VALUES | _OPERATORS | _FUNCTIONS | {exp.Anonymous}

_USE_FUNCTIONS = (
    "Use plain functions such as count, sum, min, max, avg, coalesce, round, lower, now, date_trunc and extract."
)
_USE_TYPES = "Cast only to text, integer, bigint, numeric, boolean, date, timestamp, timestamptz or interval."
_REPAIRS: dict[type[exp.Expr], str] = {
    exp.Into: "SELECT INTO is not allowed. Remove INTO.",
    exp.Lock: "Locking rows is not allowed. Remove FOR UPDATE or FOR SHARE.",
    exp.Dot: "Names with a schema or a field are not allowed. Write the bare name.",
    exp.ObjectIdentifier: _USE_TYPES,
    exp.Placeholder: "Parameters are not allowed or needed: the views hold only this customer's rows.",
    exp.Parameter: "Parameters are not allowed or needed: the views hold only this customer's rows.",
    exp.RegexpLike: "Regular expressions are not allowed. Use LIKE or ILIKE.",
    exp.RegexpILike: "Regular expressions are not allowed. Use LIKE or ILIKE.",
    exp.ByteString: "Write strings in plain single quotes.",
    exp.RawString: "Write strings in plain single quotes.",
}
# sqlglot writes keywords and intervals out without escaping them.
_KEYWORD = re.compile(r"[A-Za-z_]+")
_INTERVAL = re.compile(r"[A-Za-z0-9 .:+-]+")
_NUMBER = re.compile(r"[0-9.]{1,30}")


def check_syntax(query: exp.Query) -> None:
    for node in query.walk():
        if reason := _unlisted(node) or _misused(node):
            raise SqlRefused(reason)


def _unlisted(node: exp.Expr) -> str | None:
    if isinstance(node, exp.Anonymous) and node.name.lower() not in _FUNCTIONS_BY_NAME:
        return f"The function {node.name[:63]} is not allowed. {_USE_FUNCTIONS}"
    if type(node) in _NODES:
        return None
    if type(node) in _REPAIRS:
        return _REPAIRS[type(node)]
    if isinstance(node, exp.DML):
        return "The data can only be read. Use SELECT, in WITH too."
    advice = _USE_FUNCTIONS if isinstance(node, exp.Func) else "Write a plain SELECT without it."
    return f"`{node.sql('postgres', comments=False)[:60]}` is not allowed. {advice}"


def _misused(node: exp.Expr) -> str | None:
    match node:
        case exp.With() if node.args.get("recursive"):
            return "Recursive queries are not allowed. Remove RECURSIVE."
        case exp.DataType() if node.this not in _TYPES:
            return _USE_TYPES
        case exp.Var() if not _KEYWORD.fullmatch(node.name):
            return "Name a unit of time with one word, such as day or month."
        case exp.Interval() if not (isinstance(node.this, exp.Literal) and _INTERVAL.fullmatch(node.this.name)):
            return "Write an interval as a constant, such as INTERVAL '30 days', and multiply it if need be."
        case exp.Literal() if node.is_number and not _NUMBER.fullmatch(node.name):
            return "Write numbers with plain digits, at most 30 of them."
        case exp.LimitOptions() if node.args.get("percent") or node.args.get("with_ties"):
            return "PERCENT and WITH TIES are not allowed. Use LIMIT."
    return None
