import os

import pytest

from countersign.company.files import folder as folder_module
from countersign.company.files.folder import MAX_FILE_BYTES, read_handbook_files
from countersign.errors import SetupError


def write(folder, files):
    for name, data in {"policy.toml": b"p", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def test_files_come_decoded_with_plain_line_ends_and_no_nul(tmp_path):
    write(tmp_path, {"Docs/a.MD": "é\r\nb\0".encode("utf-16"), "rules/r.yaml": b"\xe9\r", "rules/s.yml": b""})
    expected = {"policy.toml": "p", "docs/a.MD": "é\nb", "rules/r.yaml": "é\n", "rules/s.yml": ""}
    assert read_handbook_files(tmp_path) == expected


def test_litter_and_other_kinds_of_file_are_left_out(tmp_path):
    litter = ["._a.md", ".#a.md", "~$a.md", "a.md~", "#a.md#", ".DS_Store", "Thumbs.db", "logo.png"]
    assert list(read_handbook_files(write(tmp_path, {f"docs/{name}": b"\x81" for name in litter}))) == ["policy.toml"]


def test_articles_are_read_from_subfolders_and_as_html(tmp_path):
    names = ["docs/a.md", "docs/page.HTML", "docs/billing/a.md", "docs/billing/vat/b.htm"]
    write(tmp_path, dict.fromkeys([*names, "rules/old/r.yaml"], b"x"))
    (tmp_path / "docs/billing/up").symlink_to("../..")
    (tmp_path / "docs/billing/vat/again").symlink_to("..")
    assert set(read_handbook_files(tmp_path)) == {"policy.toml", *names}


def test_a_folder_with_no_further_articles_reads_as_its_top_level_markdown(tmp_path):
    others = [
        *(".git/a.md", "sub/.obsidian/a.md", "__MACOSX/a.md", "node_modules/x/readme.md", "sub.bak/a.md", "old~/a.md"),
        *("sub/a.md~", "sub/a.md.bak", "sub/a.orig.md", "sub/.a.md.swp", "sub/a (conflicted copy).md"),
        *("a.bak.html", "a.html", "a_files/frame.html", "images/\udce9.png", "sub/\udce9.pdf"),
    ]
    write(tmp_path, {"docs/a.md": b"a", "docs/b.bak.md": b"b"} | {f"docs/{name}": b"\x81" for name in others})
    (tmp_path / "docs/sub/gone").symlink_to("nothing")
    assert read_handbook_files(tmp_path) == {"policy.toml": "p", "docs/a.md": "a", "docs/b.bak.md": "b"}


@pytest.mark.parametrize("subfolder", ["", "missing"])
def test_a_missing_folder_or_policy_gets_the_command_that_writes_one(tmp_path, subfolder):
    with pytest.raises(SetupError, match="countersign init"):
        read_handbook_files(tmp_path / subfolder)


def test_every_unreadable_file_is_named(tmp_path):
    write(tmp_path, {"docs/big.md": b"a" * (MAX_FILE_BYTES + 1)})
    (tmp_path / "docs/gone.md").symlink_to("nothing")
    with pytest.raises(SetupError, match=r"docs/big.md is larger than 1,000,000 bytes.*\ndocs/gone.md is not a file"):
        read_handbook_files(tmp_path)


def test_the_handbook_as_a_whole_has_a_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(folder_module, "MAX_TOTAL_BYTES", 10)
    with pytest.raises(SetupError, match="10 bytes of docs and rules"):
        read_handbook_files(write(tmp_path, {"docs/a.md": b"123456", "docs/b.md": b"123456"}))


def test_a_file_is_decoded_again_only_when_its_bytes_change_whatever_its_times_say(tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text("# Café, 14 days", encoding="utf-8")
    times, first = policy.stat(), read_handbook_files(tmp_path)["policy.toml"]
    assert read_handbook_files(tmp_path)["policy.toml"] is first
    policy.write_text("# Café, 41 days", encoding="utf-8")
    os.utime(policy, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert read_handbook_files(tmp_path)["policy.toml"] == "# Café, 41 days"
