"""Fetch the files of a pretrained model once, and check them at every start."""

import hashlib
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from countersign.downloads import cache_folder
from countersign.errors import SetupError


@dataclass(frozen=True)
class ModelFiles:
    repository: str
    """The model's name on huggingface.co."""
    checksums: Mapping[str, str]
    """The SHA-256 of each file, by its path in the repository."""


def fetch(model: ModelFiles) -> Path:
    """The folder that holds the model's files. The network is used only for a file that the cache lacks."""
    provided = os.environ.get("COUNTERSIGN_MODELS_DIR")
    folder = (Path(provided).expanduser() if provided else cache_folder() / "models") / model.repository
    for name, checksum in model.checksums.items():
        path = folder / name
        if _checksum_of(path) == checksum:
            continue
        if provided:
            problem = "is not the file that this release needs" if os.access(path, os.R_OK) else "cannot be read"
            raise SetupError(
                f"COUNTERSIGN_MODELS_DIR is set, but {path} {problem}. "
                f"Copy {name} of {model.repository} there (SHA-256 {checksum}), or unset it to download the model."
            )
        _download(model.repository, name, folder)
        if _checksum_of(path) != checksum:
            path.unlink(missing_ok=True)
            raise SetupError(
                f"The downloaded {name} of {model.repository} does not have the SHA-256 {checksum}. "
                "Try again, or set COUNTERSIGN_MODELS_DIR to a folder that holds the right file."
            )
    return folder


def _checksum_of(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def _download(repository: str, name: str, folder: Path) -> None:
    # The library reads this as it is imported.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            f"Cannot keep a model in {folder}: {error.strerror}. Set COUNTERSIGN_CACHE to a folder you can write to."
        ) from error

    print(f"Downloading {name} of {repository} to {folder}. This happens once.", file=sys.stderr)
    try:
        hf_hub_download(repository, name, local_dir=folder, force_download=(folder / name).exists(), token=False)
    except Exception as error:  # The hub, its HTTP client and the disk each have errors of their own.
        raise SetupError(
            f"Cannot download {name} of {repository}: {error.__cause__ or error}\n"
            "Check the network and try again. On a machine with no internet, set COUNTERSIGN_MODELS_DIR "
            f"to a folder that holds {repository}/{name}."
        ) from error
