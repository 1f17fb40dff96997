"""`countersign mode`."""

import psycopg
import typer
from typer.testing import CliRunner

from countersign.cli.modes import mode


def test_a_deployment_can_be_put_in_shadow_mode_before_its_first_start(empty_database):
    app = typer.Typer()
    app.command()(mode)
    result = CliRunner().invoke(app, ["--shadow"], env={"COUNTERSIGN_DATABASE_URL": empty_database})
    assert "Shadow mode is on." in result.output
    with psycopg.connect(empty_database) as conn:
        assert conn.execute("SELECT review, shadow FROM countersign.modes").fetchall() == [(None, True)]
        assert conn.execute("SELECT actor_id, event FROM countersign.audit").fetchall() == [
            ("terminal", "modes.changed")
        ]
