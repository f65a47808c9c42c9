"""Building a theorem with Lake, in a project that is kept in the user's cache."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from certlang.lean.project import LIBRARY, Project, library_files, theorem_name
from certlang.lean.theorems import Theorem
from certlang.runtime.extras import MissingExtra

_STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
_PROGRESS = re.compile(r". \[(\d+)/(\d+)\] \w+ (\S+)")
_AXIOMS = re.compile(r"depends on axioms: \[(.*?)\]|does not depend on any axioms", re.DOTALL)
_LINES_SHOWN = 30


class BuildFailed(Exception):
    """Lean did not accept a theorem, or could not build the library. It holds Lake's last lines."""


@dataclass(frozen=True)
class Built:
    name: str
    axioms: list[str]
    path: Path


def find_lake() -> str:
    if lake := shutil.which("lake"):
        return lake
    version = (LIBRARY / "lean-toolchain").read_text().strip().partition(":v")[2]
    raise MissingExtra(
        f"this needs Lean {version}, but `lake` is not on PATH. Install elan "
        f"(https://lean-lang.org/install), or run `conda install -c conda-forge lean4={version}`"
    )


def cache_folder() -> Path:
    """Each version of the library has its own."""
    digest = hashlib.sha256(b"".join(content for _, content in library_files())).hexdigest()
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return home / "certlang" / f"lean-{digest[:12]}"


def build(theorem: Theorem, report: Callable[[str], None] = lambda _: None) -> Built:
    """Have Lean check the theorem, and give the axioms that Lean says it rests on."""
    lake, project = find_lake(), Project(cache_folder())
    module = project.new_module(
        "A" + hashlib.sha256(theorem.declarations.encode()).hexdigest()[:16]
    )
    name = theorem_name(module)
    project.folder.mkdir(parents=True, exist_ok=True)
    with FileLock(project.folder / ".lock"):
        project.write_library()
        project.write_module(module, theorem, f"\n#print axioms {name}\n")
        if not (project.folder / ".lake").exists():
            report("building the library, which takes a few minutes the first time")
        _run(lake, project.folder, "Certlang:shared", report)
        report("checking the theorem")
        log = _run(lake, project.folder, module, lambda _: None)
    printed = _AXIOMS.search(log)
    axioms = re.findall(r"[^,\s]+", printed[1] or "") if printed else []
    others = [axiom for axiom in axioms if axiom not in _STANDARD_AXIOMS]
    if printed is None or any("._native.native_decide." not in axiom for axiom in others):
        raise BuildFailed(f"the theorem rests on {', '.join(others) or 'unknown axioms'}")
    return Built(name, axioms, project.folder / project.path_of(module))


def _run(lake: str, folder: Path, target: str, report: Callable[[str], None]) -> str:
    lines = []
    command = [lake, "build", "--no-ansi", target]
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                lines += [] if line.startswith("trace:") else [line]
                if (step := _PROGRESS.match(line)) and ":" not in step[3]:
                    report(f"built {step[3]} (step {step[1]} of {step[2]})")
        except BaseException:
            process.terminate()
            raise
    if process.returncode:
        raise BuildFailed("".join(lines[-_LINES_SHOWN:]).rstrip())
    return "".join(lines)
