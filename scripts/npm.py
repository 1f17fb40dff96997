"""Run npm in frontend/ with these arguments, on the machine's Node if it will do and on conda-forge's if not."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import conda_forge

FRONTEND = Path(__file__).resolve().parents[1] / "frontend"


def machine_has_suitable_node() -> bool:
    if not (shutil.which("node") and shutil.which("npm")):
        return False
    banner = subprocess.run(["node", "--version"], capture_output=True, text=True, check=False).stdout
    version = tuple(int(number) for number in re.findall(r"\d+", banner))
    # What Vite 8 and ESLint both accept.
    return (20, 19) <= version < (21,) or (22, 13) <= version < (23,) or version >= (24,)


def main() -> None:
    if not machine_has_suitable_node():
        os.environ["PATH"] = os.pathsep.join([str(conda_forge.install("nodejs", "24")), *os.get_exec_path()])
    os.chdir(FRONTEND)
    os.execvp("npm", ["npm", "--no-update-notifier", *sys.argv[1:]])


if __name__ == "__main__":
    main()
