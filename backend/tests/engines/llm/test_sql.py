import json

import pytest

from countersign.company.scoped_query import Attempt
from countersign.guard.sql import VIEWS, SqlRefused, check_select
from tests.model_server import says


async def test_the_prompt_lists_the_guards_views_and_its_example_passes_the_guard(server, engine):
    server.script(says(sql="SELECT 1"))
    await engine.write_sql("Hello.", None, ())
    instructions = server.received[0].instructions
    assert all(f"{view}({', '.join(columns)})" in instructions for view, columns in VIEWS.items())
    check_select(json.loads(instructions.splitlines()[-1])["sql"])


async def test_a_repair_sees_each_failed_query_unchanged_with_its_error(server, engine):
    failed = (Attempt("SELECT x FROM billing WHERE amount < 5 AND id <> '1'", "No column x."), Attempt("DROP", "No."))
    server.script(says(sql="SELECT 1"))
    await engine.write_sql("Hello.", None, failed)
    assert all(f"{attempt.sql}\nError: {attempt.error}" in server.received[0].case for attempt in failed)


async def test_a_query_that_had_to_be_cut_is_never_run_in_part(server, engine):
    server.script(says(sql=f"SELECT id FROM billing{' ' * 9000}WHERE false"))
    answer = await engine.write_sql("Hello.", None, ())
    with pytest.raises(SqlRefused, match="too long"):
        check_select(answer.value)
