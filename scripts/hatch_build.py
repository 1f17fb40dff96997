"""Put the built console and db/ into the distributions."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CONSOLE = "backend/countersign/console"


class ShippedFilesHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # It reads both from the checkout, where a copy would only go stale.

        root = Path(self.root)
        # An sdist carries the console ready built, so that installing from it takes no Node.
        if not (root / "PKG-INFO").exists():
            _npm(root, "ci", "--include=dev", "--no-audit", "--no-fund")
            _npm(root, "run", "build")
        if not (root / CONSOLE / "index.html").exists():
            sys.exit(f"The console is missing from {CONSOLE}. Build from a complete checkout or sdist.")

        build_data["artifacts"].append(f"/{CONSOLE}")  # Git ignores it, and so would the build.
        if self.target_name == "wheel":
            build_data["force_include"]["db"] = "countersign/db"


def _npm(root: Path, *arguments: str) -> None:
    if subprocess.run([sys.executable, root / "scripts/npm.py", *arguments], check=False).returncode != 0:
        sys.exit(f"Cannot build the console: `npm {' '.join(arguments)}` failed for the reason above.")
