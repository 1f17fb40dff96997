import pytest

from countersign.cli.company import check, init
from countersign.errors import SetupError
from tests.company_folders import BILLING, CHARGE, CUSTOMERS, POLICY, write_folder


def test_a_new_folder_passes_the_check(tmp_path, capsys):
    init(tmp_path / "new/acme")
    check(tmp_path / "new/acme")
    summary = capsys.readouterr().out
    assert "no problems" in summary
    assert " 4 billing rows" in summary
    assert "Note:" not in summary


def test_the_starters_example_rule_works_once_uncommented(tmp_path):
    init(tmp_path)
    example = tmp_path / "rules/example.yaml"
    example.write_text("\n".join(line[2:] for line in example.read_text().splitlines()[1:]))
    check(tmp_path)


def test_init_leaves_a_company_folder_alone(tmp_path):
    with pytest.raises(SetupError, match="is a company folder already"):
        init(write_folder(tmp_path))
    assert (tmp_path / "policy.toml").read_text() == POLICY


def test_init_adds_only_a_policy_beside_real_data(tmp_path):
    (tmp_path / "Customers.csv").write_text("mine")
    init(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Customers.csv", "policy.toml"]


def test_init_explains_a_path_that_cannot_be_a_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match="Name another folder"):
        init(tmp_path / "file")


def test_check_reports_the_problems_of_every_file_at_once(tmp_path):
    write_folder(tmp_path, POLICY.replace("= 30", "= -1"), billing=BILLING + CHARGE.replace("49.00", "lots"))
    for name, text in {"docs/a.md": "---\nx", "docs/b.md": "---\nx", "rules/r.yaml": "rules: ["}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    with pytest.raises(SetupError) as raised:
        check(tmp_path)
    heading, *problems = str(raised.value).splitlines()
    assert "5 problems" in heading
    assert [problem.partition(":")[0] for problem in problems] == [
        "policy.toml, line 14, refunds.window_days",
        "docs/a.md, line 1",
        "docs/b.md, line 1",
        "rules/r.yaml, line 1",
        "billing.csv, line 2, column amount",
    ]


def test_check_tells_of_what_it_does_not_read(tmp_path, capsys):
    check(write_folder(tmp_path, customers=CUSTOMERS.replace("status", "status,Phone"), outages="id"))
    summary = capsys.readouterr().out
    assert "'outages.csv' is not read" in summary
    assert "columns are not read: 'Phone'" in summary


def test_check_names_each_currency_in_the_data_that_has_no_rate(tmp_path, capsys):
    rows = [CHARGE.replace("b1", code).replace("USD", code) for code in ("USD", "EUR", "CHF")]
    check(write_folder(tmp_path, f'{POLICY}\n[rates]\nEUR = "1.10"', billing=BILLING + "".join(rows)))
    (note,) = [line for line in capsys.readouterr().out.splitlines() if "no rate" in line]
    assert "amounts in CHF" in note
