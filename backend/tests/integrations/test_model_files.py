import hashlib

import pytest

from countersign.errors import SetupError
from countersign.integrations.model_files import ModelFiles, fetch

WEIGHTS = b"the right weights"
MODEL = ModelFiles("maker/model", {"onnx/model.onnx": hashlib.sha256(WEIGHTS).hexdigest()})


class FakeHub:
    def __init__(self):
        self.content = WEIGHTS
        self.downloads = 0

    def download(self, repository, name, *, local_dir, **_):
        self.downloads += 1
        if self.content is None:
            raise ConnectionError("network is unreachable")
        write(local_dir / name, self.content)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    fake = FakeHub()
    monkeypatch.setenv("COUNTERSIGN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    monkeypatch.delenv("COUNTERSIGN_MODELS_DIR", raising=False)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", fake.download)
    return fake


def test_a_cached_model_needs_no_network(hub):
    assert fetch(MODEL) == fetch(MODEL)
    assert hub.downloads == 1


def test_a_damaged_file_in_the_cache_is_downloaded_again(hub):
    write(fetch(MODEL) / "onnx/model.onnx", b"cut short")
    assert (fetch(MODEL) / "onnx/model.onnx").read_bytes() == WEIGHTS


def test_a_download_with_another_checksum_is_refused_and_not_kept(hub, tmp_path):
    hub.content = b"newer weights"
    with pytest.raises(SetupError, match="SHA-256"):
        fetch(MODEL)
    assert not list(tmp_path.rglob("*.onnx"))


def test_a_failed_download_gives_the_cause_and_the_fix(hub):
    hub.content = None
    with pytest.raises(SetupError, match=r"(?s)network is unreachable.*COUNTERSIGN_MODELS_DIR"):
        fetch(MODEL)


def test_a_cache_that_cannot_be_written_names_its_setting(hub, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(SetupError, match="COUNTERSIGN_CACHE"):
        fetch(MODEL)


def test_a_provided_folder_is_used_as_it_is(hub, monkeypatch, tmp_path):
    write(tmp_path / "maker/model/onnx/model.onnx", WEIGHTS)
    monkeypatch.setenv("COUNTERSIGN_MODELS_DIR", str(tmp_path))
    assert fetch(MODEL) == tmp_path / "maker/model"
    assert hub.downloads == 0


@pytest.mark.parametrize(("name", "problem"), [("model.onnx", "is not the file"), ("other.onnx", "cannot be read")])
def test_a_provided_folder_never_falls_back_on_the_network(hub, monkeypatch, tmp_path, name, problem):
    write(tmp_path / "maker/model/onnx" / name, b"other weights")
    monkeypatch.setenv("COUNTERSIGN_MODELS_DIR", str(tmp_path))
    with pytest.raises(SetupError, match=f"onnx/model.onnx {problem}"):
        fetch(MODEL)
    assert hub.downloads == 0
