"""One desk for these tests. It has mail, pays refunds through a backend, and leaves credits to a person."""

from dataclasses import dataclass

import pytest

from countersign.channels.mail.client.account import Account
from countersign.cli import wiring
from countersign.execution.executors.registry import open_executors
from countersign.oversight import connections
from countersign.postgres.pools import open_pool
from countersign.settings import Settings
from standins.backend import SECRET, Backend
from standins.http import serving
from tests.builders import POLICY_TEXT
from tests.channels.mail.conftest import Office
from tests.mail_servers import mail_settings, smtp_server
from tests.service import running, write_company
from tests.stepwise import Stepwise

POLICY = f"""{POLICY_TEXT}
[executors]
refund = "webhook"

[actions.remove_member]
title = "Remove a member"
fields = {{ email = "email", why = "text", desk = "integer" }}
executor = "webhook"
done = "We have removed {{email}}."

[actions.call_back]
title = "Call somebody back"
fields = {{ who = "text" }}
"""


@dataclass(frozen=True)
class PayingOffice(Office):
    backend: Backend


@pytest.fixture(scope="session")
async def office(new_database, engines, tmp_path_factory):
    folder = write_company(tmp_path_factory.mktemp("company"), POLICY)
    backend = Backend()
    with serving(backend.answer) as url:
        async with (
            smtp_server() as smtp,
            running(new_database(), folder, settings=(settings := mail_settings(smtp=smtp))) as app,
            wiring.open_investigator(app.roles, engines) as investigator,
            open_pool(app.roles.executor, size=4) as pool,
            open_executors(Settings(executor_url=url, executor_secret=SECRET)) as executors,
        ):
            await connections.connect(app.db, "smtp")
            await app.sql("UPDATE modes SET review = false")
            await app.sql("INSERT INTO notification_channels VALUES ('webhook', ''), ('slack', '')")
            steps = Stepwise(app, investigator, pool, executors=executors)
            yield PayingOffice(app, steps, smtp, Account.of(settings), backend)
