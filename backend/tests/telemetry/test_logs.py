import asyncio
import json
import logging
import uuid
import warnings

import psycopg
import pydantic
import pytest
import sqlglot

from countersign.errors import Invalid
from countersign.telemetry import logs
from countersign.telemetry.work import working_on

# Put together here, since a traceback shows lines of code.
MARKER = "-".join(["zebra", "marker"])
TICKET = uuid.uuid4()

logger = logging.getLogger("countersign.anything")


@pytest.fixture(params=["text", "json"])
def log(request, capsys):
    """Reads what was logged, at the most talkative level."""
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level

    def read():
        written = capsys.readouterr().err
        assert MARKER not in written
        if request.param == "json":
            assert all(
                {"time", "level", "logger", "message"} <= json.loads(line).keys() for line in written.splitlines()
            )
        return written

    read.start = lambda: logs.configure(request.param, "debug")
    yield read
    logging.captureWarnings(False)
    logging.getLogger("countersign").setLevel(logging.NOTSET)
    root.handlers[:] = handlers
    root.setLevel(level)


class Form(pydantic.BaseModel, extra="forbid"):
    amount: int


def grouped():
    try:
        {}[MARKER]
    except KeyError as error:
        raise ExceptionGroup(MARKER, [error]) from None


def wrapped():
    try:
        float(MARKER)
    except ValueError as error:
        raise RuntimeError(f"Because of {error}") from error


def refused():
    raise Invalid("bad_reply", MARKER)


@pytest.mark.parametrize(
    ("fail", "told"),
    [
        (lambda: Form(**{"amount": MARKER, MARKER: 1}), "Form, extra_forbidden, int_parsing"),
        (lambda: open(f"/{MARKER}"), "FileNotFoundError: No such file"),  # noqa: PTH123, SIM115
        (grouped, "Caused by KeyError"),
        (wrapped, "Caused by ValueError"),
        (refused, "Invalid: bad_reply"),
    ],
)
def test_an_error_is_logged_with_its_kind_its_place_and_its_ticket(log, fail, told):
    log.start()
    try:
        with working_on(TICKET, "investigate"):
            fail()
    except Exception as error:
        logger.exception("It failed")
        logger.warning("%s or %r", error, error)
        logger.warning("%(why)s", {"why": error})
        logger.warning("%d is no number", error)
        logger.warning(error)
    written = log()
    assert (told in written, "test_logs.py" in written, written.count(str(TICKET))) == (True, True, 1)


def test_postgres_names_its_code_and_constraint_but_not_the_row(log, cluster):
    log.start()
    with psycopg.connect(cluster, autocommit=True) as conn:
        conn.execute("CREATE TEMPORARY TABLE notes (body text CONSTRAINT short CHECK (length(body) < 3))")
        for statement in ("INSERT INTO notes VALUES (%s)", "SELECT %s::int"):
            with pytest.raises(psycopg.Error, match=MARKER) as failed:
                conn.execute(statement, (MARKER,))
            logger.error("It failed", exc_info=failed.value)
    assert "CheckViolation: 23514, notes, short" in log()


async def test_libraries_do_not_get_to_quote(log):
    log.start()
    sqlglot.parse_one(f"SHOW '{MARKER}'", read="postgres")
    asyncio.get_running_loop().call_exception_handler({"message": "Lost", "exception": ValueError(MARKER), "x": MARKER})
    logging.getLogger("procrastinate.worker").error(f"Failed with {MARKER}", extra={"action": "side_task_failed"})
    logging.getLogger("openai").debug("Request: %s", MARKER)
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        Form.model_construct(amount=MARKER).model_dump()
    written = log()
    assert all(word in written for word in ("sqlglot", "ValueError", "side_task_failed", "UserWarning"))
    assert "openai" not in written


async def test_tickets_that_are_worked_at_once_each_get_their_own_lines(log):
    async def work(ticket_id):
        with working_on(ticket_id, "investigate"):
            await asyncio.to_thread(logger.warning, "Working on %s", ticket_id)

    log.start()
    tickets = [str(uuid.uuid4()) for _ in range(3)]
    await asyncio.gather(*map(work, tickets))
    logger.warning("Idle")
    *lines, idle = log().splitlines()
    assert [sum(line.count(ticket) == 2 for line in lines) for ticket in tickets] == [1, 1, 1]
    assert "ticket" not in idle
