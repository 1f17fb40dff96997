import shutil
from dataclasses import replace

import httpx
import pytest

from countersign.api.app import create_app
from countersign.cli import wiring
from tests.service import NO_SETTINGS, TOKEN, Client, refusal, running, write_company


@pytest.fixture(scope="module")
async def service(new_database, tmp_path_factory):
    async with running(new_database(), write_company(tmp_path_factory.mktemp("company"))) as app:
        yield app


async def failing_with(app, condition):
    await app.sql(
        f"""CREATE OR REPLACE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE {condition}; END $$;
            CREATE OR REPLACE TRIGGER fail BEFORE INSERT ON tickets EXECUTE FUNCTION fail()"""
    )


async def test_a_write_that_postgres_has_no_room_for_names_the_disk(service, caplog):
    await failing_with(service, "disk_full")
    assert refusal(await service.owner.post("tickets", text="Hello?")) == (503, "disk_full")
    assert "The disk that holds the database is full" in caplog.text


async def test_while_the_homes_disk_is_full_it_is_not_ready_and_is_named(service, tmp_path, monkeypatch, caplog):
    await failing_with(service, "crash_shutdown")
    async with wiring.open_backend(service.roles, NO_SETTINGS, TOKEN) as backend:
        transport = httpx.ASGITransport(create_app(replace(backend, database_home=tmp_path)))
        headers = {"Authorization": f"Bearer {TOKEN}"}
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1", headers=headers) as http:
            with monkeypatch.context() as patch:
                full = shutil.disk_usage(tmp_path)._replace(free=4096)
                patch.setattr(shutil, "disk_usage", lambda _: full)
                assert refusal(await http.get("/readyz")) == (503, "disk_full")
                assert refusal(await Client(http).post("tickets", text="Hello?")) == (503, "disk_full")
                assert f"The disk that holds {tmp_path} is full" in caplog.text
            assert (await http.get("/readyz")).status_code == 200
            assert refusal(await Client(http).post("tickets", text="Hello?")) == (503, "database_unavailable")
