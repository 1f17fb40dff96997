"""Asks a model for one query. Judging it is the guard's job."""

from pydantic import BaseModel, ConfigDict

from countersign.company.scoped_query import Attempt
from countersign.domain.requests import Request
from countersign.engines.llm.question import Question, prompt, strict_schema
from countersign.engines.llm.text import clipped, fenced, fenced_ticket
from countersign.guard.sql import VIEWS, ExtraTable

# More than the guard takes, so that a query that was cut is refused and never run in part.
_MAX_SQL_LENGTH = 5000
_MAX_FAILED_SQL_LENGTH = 1000


class Query(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)

    sql: str | None


def sql_question(
    ticket: str, request: Request | None, failed: tuple[Attempt, ...], tables: tuple[ExtraTable, ...] = ()
) -> Question[str]:
    views = "\n".join(f"- {view}({', '.join(columns)})" for view, columns in VIEWS.items())
    if tables:
        views += "\n\nThe company's own views, which hold only this customer's rows too:\n"
        views += "\n".join(map(_described, tables))
    case = [fenced_ticket(ticket)]
    if request:
        case.append(f"It was read as: {request.kind}.")
    case += [fenced("failed", f"{clipped(one.sql, _MAX_FAILED_SQL_LENGTH)}\nError: {one.error}") for one in failed]
    if failed:
        case.append("Write a different query that avoids these errors. Simpler is better.")
    instructions = prompt("sql.md").replace("$views", views)
    return Question("query", instructions, "\n\n".join(case), strict_schema(Query), _sql)


def _described(table: ExtraTable) -> str:
    columns = ", ".join(f"{name} {kind}" for name, kind in table.columns.items())
    return f"- {table.name}({columns}): {table.description}"


def _sql(answer: str) -> str:
    return clipped(Query.model_validate_json(answer).sql or "", _MAX_SQL_LENGTH)
