"""Delete each side condition of the proof rules in turn, and confirm that a test then fails.

An `if` marked `# hypothesis` gives up or refutes, so its mutant is never taken. One marked
`# suffices` takes a short cut, so its mutant always is. The work is done on a private copy of the
tree. A first run notes the tests that each mutant would affect, and it is then given only those.
"""

import argparse
import ast
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = "families/**/*.py", "expanders/**/*.py", "certlang/**/*.py"
TESTS = "tests/rules", "tests/expanders", "tests/test_verdicts.py"
MUTANT_VALUES = {"# hypothesis": False, "# suffices": True}
SECONDS = 900
TESTS_FAILED = 1  # pytest's exit code; a broken import has another

_noted: set[tuple[str, str]] = set()


def condition(place: str, value: object, mutant: bool) -> bool:
    """Stands in the copy for each marked test, which still runs: it may bind a name or charge."""
    if os.environ["MUTANT"] == place:
        return mutant
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    if bool(value) != mutant and not os.environ["MUTANT"] and (place, test) not in _noted:
        _noted.add((place, test))
        with open("affected.txt", "a", encoding="utf-8") as log:
            print(place, test, file=log)
    return bool(value)


def instrument(path: Path, name: str) -> list[str]:
    """Pass the marked tests of a file through `condition`, and give their places."""
    source = path.read_text("utf-8")
    tree, lines, places = ast.parse(source), source.splitlines(), []
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.If)]:
        head = "".join(lines[node.lineno - 1 : node.body[0].lineno - 1])
        for mutant in (value for mark, value in MUTANT_VALUES.items() if mark in head):
            places.append(f"{name}:{node.lineno}")
            arguments = f"{places[-1]!r}, ({ast.unparse(node.test)}), {mutant}"
            call = f"__import__('mutate_rules').condition({arguments})"
            node.test = ast.parse(call, mode="eval").body
    if places:
        path.write_text(ast.unparse(tree), "utf-8")
    return places


def run_tests(copy: Path, mutant: str, tests: list[str]) -> int | None:
    """The exit code, or None if the time ran out."""
    command = [sys.executable, "-m", "pytest", "-x", "-q", "-p", "no:cacheprovider", *tests]
    command += ["-k", "not limit-"]  # on a busy machine these fail by the clock
    path = os.pathsep.join([str(copy), str(copy / "benchmarks")])
    environment = {**os.environ, "PYTHONPATH": path, "MUTANT": mutant}
    environment["HYPOTHESIS_PROFILE"] = "mutants"
    output, seconds = (subprocess.DEVNULL, SECONDS) if mutant else (None, None)
    try:
        done = subprocess.run(command, cwd=copy, env=environment, stdout=output, timeout=seconds)
    except subprocess.TimeoutExpired:
        return None
    return done.returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a part of the files' names")
    parser.add_argument("--tests", nargs="+", default=list(TESTS), help="the tests to run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "certlang")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*"))
        names = sorted(p.relative_to(copy).as_posix() for s in SOURCES for p in copy.glob(s))
        chosen = [name for name in names if options.only in name]
        places = [place for name in chosen for place in instrument(copy / name, name)]
        (copy / "affected.txt").touch()
        if run_tests(copy, "", ["-n", "auto", *options.tests]) != 0:
            sys.exit("the tests fail before anything is changed")
        affected = defaultdict(list)
        for line in (copy / "affected.txt").read_text("utf-8").splitlines():
            place, _, test = line.partition(" ")
            affected[place] += [test] if test else []
        caught = 0

        def mutated(place: str) -> int | None:
            return run_tests(copy, place, affected[place]) if affected[place] else 0

        for place, code in zip(
            places, ThreadPoolExecutor(os.cpu_count()).map(mutated, places), strict=True
        ):
            outcome = {TESTS_FAILED: "caught", 0: "SURVIVED", None: "RAN OUT OF TIME"}.get(code)
            print(f"{place}: {outcome or 'COULD NOT RUN'}", flush=True)
            caught += code == TESTS_FAILED
    print(f"{caught} of {len(places)} side conditions are caught by a test")
    sys.exit(caught != len(places))


if __name__ == "__main__":
    main()
