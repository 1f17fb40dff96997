"""Install a tool from conda-forge into .tools/. Usage: conda_forge.py PACKAGE VERSION

This also fetches Python itself, so it must run on Python 3.9.
"""

import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[1] / ".tools"


def install(package: str, version: str) -> Path:
    """The folder of the tool's programs, downloaded unless it is there already."""
    prefix = TOOLS / package
    finished = prefix / f".installed-{version}"
    if not finished.exists():
        print(f"Downloading {package} {version} from conda-forge to {prefix}.", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        TOOLS.mkdir(exist_ok=True)
        try:
            with tempfile.TemporaryDirectory(dir=TOOLS) as scratch:
                asyncio.run(_download(f"{package} {version}.*", prefix, Path(scratch)))
        except Exception as error:  # Rattler's errors share no base class.
            sys.exit(
                f"Cannot download {package}: {str(error).strip()}\n"
                f"Check the network and try again, or install {package} {version} and put it on PATH."
            )
        finished.touch()
    return prefix / "bin"


async def _download(spec: str, prefix: Path, scratch: Path) -> None:
    import rattler  # Slow to import, and seldom needed.

    gateway = rattler.Gateway(cache_dir=scratch / "index", show_progress=True)
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], [spec], gateway=gateway, virtual_packages=machine)
    await rattler.install(packages, prefix, cache_dir=scratch / "packages")
    print(file=sys.stderr)  # The progress bar leaves its line open.


if __name__ == "__main__":
    install(*sys.argv[1:])
