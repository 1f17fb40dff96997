from datetime import timedelta

import pytest

from countersign.company.files.checking import check_folder
from countersign.company.files.load import load_company
from countersign.company.files.new_folder import STARTER
from countersign.company.files.policy_file import parse_policy
from countersign.errors import SetupError
from countersign.resources import DEMO_COMPANY
from tests.company_folders import BILLING, CHARGE, POLICY, rows, write_folder

ACME = parse_policy(POLICY)
INDEXES_AND_CONSTRAINTS = """
    SELECT indexdef FROM pg_indexes WHERE schemaname = 'countersign'
    UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint ORDER BY 1
"""


def charges(ids):
    return BILLING + "".join(f"{charge_id},1,charge,completed,1,USD,Pro,3 days ago,\n" for charge_id in ids)


@pytest.mark.parametrize("folder", [DEMO_COMPANY, STARTER], ids=["demo", "starter"])
async def test_the_folders_that_ship_load(owner, folder):
    policy = parse_policy((folder / "policy.toml").read_text(encoding="utf-8"))
    assert await load_company(owner, folder, policy)
    assert await rows(owner, "SELECT name, lists_incidents FROM company") == [(policy.company, True)]
    assert check_folder(folder).notes == []


async def test_rows_are_stored_with_the_keys_that_find_them(owner, tmp_path):
    write_folder(tmp_path, billing=BILLING + CHARGE, contacts="customer_id,name,email\n1,Al Ng,al@a.example\n")
    await load_company(owner, tmp_path, ACME)
    assert await rows(owner, "SELECT * FROM customers WHERE id = '1'") == [
        ("1", "Zoë Müller", "zoe@a.example", "Café Nord", "Pro", "active", None, None, None)
    ]
    assert await rows(owner, "SELECT id, amount_minor, occurred_at::text, refunds_id FROM billing") == [
        ("b1", 4900, "2026-03-04 00:00:00+00", None)
    ]
    keys = await rows(owner, "SELECT key, contact_email FROM customer_keys WHERE customer_id = '1'")
    assert {("zoe muller", None), ("cafenord", None), ("al ng", "al@a.example")} <= set(keys)
    assert await rows(owner, "SELECT lists_incidents FROM company") == [(False,)]


async def test_a_long_load_keeps_file_order_and_one_now_and_shows_progress(owner, tmp_path, capsys):
    ids = [f"b{number}" for number in range(50_500, 0, -1)]
    await load_company(owner, write_folder(tmp_path, billing=charges(ids)), ACME)
    stored = await rows(owner, "SELECT id, loaded_at - occurred_at FROM billing, company ORDER BY position")
    assert stored == [(charge_id, timedelta(days=3)) for charge_id in ids]
    assert "Loading billing: 50,000 rows" in capsys.readouterr().err


async def test_a_late_problem_leaves_nothing_behind_and_the_mended_folder_loads(owner, tmp_path):
    schema = await rows(owner, INDEXES_AND_CONSTRAINTS)
    with pytest.raises(SetupError, match=r"billing\.csv, line 2502, column id: '0' is also the id on line 2"):
        await load_company(owner, write_folder(tmp_path, billing=charges([*range(2_500), 0])), ACME)
    assert await rows(owner, "SELECT id FROM customers UNION SELECT name FROM company") == []
    assert await rows(owner, INDEXES_AND_CONSTRAINTS) == schema

    assert await load_company(owner, write_folder(tmp_path), ACME)
    assert await rows(owner, INDEXES_AND_CONSTRAINTS) == schema


async def test_only_the_first_twenty_problems_are_shown(owner, tmp_path):
    with pytest.raises(SetupError, match=r"line 22, .*\n\.\.\. and 9 more\.$"):
        await load_company(owner, write_folder(tmp_path, billing=charges(["same"] * 30)), ACME)


async def test_a_loaded_database_takes_nothing_more(owner, tmp_path):
    await load_company(owner, write_folder(tmp_path), ACME)
    assert not await load_company(owner, tmp_path / "not-even-there", ACME)
    with pytest.raises(SetupError, match=r"holds the company 'Acme'.*'Other'.*COUNTERSIGN_HOME"):
        await load_company(owner, tmp_path, parse_policy(POLICY.replace("Acme", "Other")))


async def test_past_tickets_are_stored_without_secrets_or_nul(owner, tmp_path):
    tickets = "id,customer_id,subject,body,status,opened_at\nt1,,Ca\0rd,Use 4242 4242 4242 4242,open,1 day ago\n"
    await load_company(owner, write_folder(tmp_path, tickets=tickets), ACME)
    ((customer_id, subject, body),) = await rows(owner, "SELECT customer_id, subject, body FROM past_tickets")
    assert (customer_id, subject) == (None, "Card")
    assert body.startswith("Use ")
    assert "4242 4242" not in body
