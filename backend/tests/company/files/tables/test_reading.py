import pytest

from countersign.company.files.checking import check_folder
from countersign.errors import SetupError
from tests.company_folders import write_folder


@pytest.mark.parametrize(
    ("missing", "instead"),
    [
        ("customers.csv", "customers.xlsx"),
        ("customers.csv", "Customers.csv.txt"),
        ("billing.csv", "2026 billing (1).ods"),
    ],
)
def test_a_file_that_lies_in_place_of_a_required_one_is_named(tmp_path, missing, instead):
    (write_folder(tmp_path) / missing).rename(tmp_path / instead)
    with pytest.raises(SetupError) as error:
        check_folder(tmp_path)
    assert f"{missing} is missing, and {instead!r} is not read. Save it in CSV format" in str(error.value)


@pytest.mark.parametrize("name", ["incidents.ods", "contacts.csv.txt"])
def test_a_file_that_lies_in_place_of_an_optional_one_is_noted(tmp_path, name):
    (write_folder(tmp_path) / name).touch()
    assert any(note.startswith(f"{name!r} is not read") for note in check_folder(tmp_path).notes)
