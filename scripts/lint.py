"""Run ruff, mypy and lint-imports.

The last two need each package in the folder that its name gives, so they read a copy of the
source that is laid out as an install is.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SETTINGS = ROOT / "pyproject.toml"


def passes(folder: Path, tool: str, *arguments: str | Path) -> bool:
    command = [Path(sysconfig.get_path("scripts"), tool), *arguments]
    return subprocess.run(command, cwd=folder).returncode == 0


def main() -> int:
    folders = tomllib.loads(SETTINGS.read_text("utf-8"))["tool"]["setuptools"]["package-dir"]
    results = [passes(ROOT, "ruff", "check", "."), passes(ROOT, "ruff", "format", "--check", ".")]
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        shutil.copy(SETTINGS, copy)
        for package, folder in folders.items():
            place = copy.joinpath(*package.split("."))
            shutil.copytree(ROOT / folder, place, ignore=shutil.ignore_patterns("__pycache__"))
        results.append(passes(copy, "mypy", "--cache-dir", ROOT / ".mypy_cache"))
        results.append(passes(copy, "lint-imports", "--no-cache"))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
