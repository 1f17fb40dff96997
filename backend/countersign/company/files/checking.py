"""Finds every problem in a company folder, with no database."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from countersign.company.docs.articles import parse_doc
from countersign.company.files.folder import find, readable_handbook_files
from countersign.company.files.policy_file import POLICY_FILE, parse_policy
from countersign.company.files.problems import Problems
from countersign.company.files.source_file import SOURCE_FILE, parse_source, unchecked_selects
from countersign.company.files.tables.reading import read_records
from countersign.company.files.tables.records import BillingRecord, CustomerRecord, SubscriptionRecord
from countersign.company.handbook import Handbook
from countersign.domain.policy import Policy
from countersign.errors import SetupError
from countersign.guard.rules import load_rules

_MAX_PROBLEMS_SHOWN = 1_000


@dataclass(frozen=True)
class CheckedFolder:
    handbook: Handbook
    records: Counter[type]
    notes: list[str]


def check_folder(folder: Path) -> CheckedFolder:
    """Raises `SetupError` with the problems, if there are any."""
    problems = Problems(shown=_MAX_PROBLEMS_SHOWN)
    files = readable_handbook_files(folder, problems)
    policy = _policy(files, problems)
    mirrored = _mirrored(folder, files, problems)
    # One by one, since `Handbook.of` stops at the first file that is wrong.
    for name, text in files.items():
        with _collected(problems):
            if name.startswith("docs/"):
                for note in parse_doc(name, text).notes:
                    problems.note(note)
            elif name.startswith("rules/"):
                load_rules({name: text})
    handbook = None
    if not problems.count:
        with _collected(problems):
            handbook = Handbook.of(files)
    records: Counter[type] = Counter()
    currencies: set[str | None] = set()
    for record in read_records(folder, policy, datetime.now(UTC), problems, mirrored):
        records[type(record)] += 1
        if isinstance(record, BillingRecord | SubscriptionRecord):
            currencies.add(record.currency)
        elif isinstance(record, CustomerRecord):
            currencies.add(record.monthly_currency)
    for currency in sorted(filter(None, currencies)):
        if policy and not policy.has_rate(currency):
            problems.note(
                f"The data has amounts in {currency}, which has no rate, so they are above every limit. "
                f"Under [rates] in {POLICY_FILE}, add what one {currency} is worth in {policy.currency}."
            )
    caveat = "" if policy else f" The CSV files were checked without the plans and settings of {POLICY_FILE}."
    problems.raise_if_any(f"{folder} has {problems.count:,} problem{'s' * (problems.count != 1)}.{caveat}")
    assert handbook
    return CheckedFolder(handbook, records, problems.notes)


def _policy(files: dict[str, str], problems: Problems) -> Policy | None:
    with _collected(problems):
        return parse_policy(files[POLICY_FILE]) if POLICY_FILE in files else None
    return None


def _mirrored(folder: Path, files: dict[str, str], problems: Problems) -> Collection[str]:
    if SOURCE_FILE in files:
        with _collected(problems):
            source = parse_source(files[SOURCE_FILE])
            for note in unchecked_selects(files[SOURCE_FILE]):
                problems.note(note)
            return source.origins if source else ()
    # Whoever has a source with a mistake in it should not be told to write CSV files.
    return ("customers", "billing") if find(folder, SOURCE_FILE) else ()


@contextmanager
def _collected(problems: Problems) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        problems.add_error(error)
