"""Lean accepts the theorems, and refuses each once it is spoiled. The tests share one library."""

import json
import re
import shutil
import subprocess
import tempfile
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest
from filelock import FileLock
from lean_cases import CASES, corruptions, theorem
from meaning.programs import valid_certificates

from certlang.lean import lake
from certlang.lean.checks import NoTheorem
from certlang.lean.project import Project
from certlang.values.text import number_text

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("lake"), reason="Lean is not installed"),
]
EXAMPLES = Path(__file__).parents[2] / "examples"
ROOTS_AND_FIELDS = re.compile("room for one square root|no number such as|no statement for schemes")


@pytest.fixture(autouse=True)
def project(tmp_path_factory, monkeypatch):
    """The cache, with the library built, in a folder that all workers of this run share."""
    run = tmp_path_factory.getbasetemp()
    monkeypatch.setenv("XDG_CACHE_HOME", str(run.parent if run.name.startswith("popen") else run))
    lake.build(theorem(CASES["capset"].certificate))
    return Project(lake.cache_folder())


def rejected(project, texts):
    """The names of the texts in which Lean finds an error. They are checked as one module."""
    source, owners = "import Certlang\nopen Certlang\n", [None] * 3
    for index, (name, text) in enumerate(texts.items()):
        part = f"namespace Part{index}\n{text}end Part{index}\n"
        source, owners = source + part, owners + [name] * part.count("\n")
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", dir=project.folder / "Answers", prefix="Trial", suffix=".lean"
    ) as file:
        file.write(source)
        file.flush()
        command = ["lake", "build", f"Answers.{Path(file.name).stem}"]
        with FileLock(project.folder / ".lock"):
            done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    errors = re.findall(r"^error: Answers/\w+\.lean:(\d+):\d+: (.*)", done.stdout, re.MULTILINE)
    assert bool(done.returncode) == bool(errors), done.stdout
    return {owners[int(line)]: message for line, message in errors}


@pytest.mark.parametrize("name", CASES)
def test_a_theorem_builds_and_no_corruption_of_it_does(project, name):
    intact = theorem(CASES[name].certificate).declarations
    spoiled = corruptions(CASES[name], intact)
    errors = rejected(project, {"intact": intact} | spoiled)
    assert set(errors) == set(spoiled), errors
    assert all(re.search("decide|mismatch", message) for message in errors.values()), errors


@pytest.mark.parametrize("seed", range(3))
def test_lean_agrees_with_the_fuzzer(project, seed):
    texts = {}
    for certificate, objective in islice(valid_certificates(seed), 40):
        try:
            found = theorem(certificate)
        except NoTheorem as reason:
            assert ROOTS_AND_FIELDS.search(str(reason)), certificate
            continue
        if "SurdHeilbronn" not in found.statement:
            last = re.search(r"(\d+|\(\d+ / \d+\))$", found.statement)[1]
            assert re.sub("[() ]", "", last) == number_text(objective), certificate
        texts[certificate] = found.declarations
    assert len(texts) >= 30
    assert not rejected(project, texts)


def test_a_written_project_builds_with_lake_alone(cli, project, tmp_path):
    names = "shannon-c7-d200", "capset-d60", "capset-d30", "corners-million", "macneish"
    files = [EXAMPLES / "classics" / f"{name}.cert" for name in names]
    status, out, _ = cli("lean", *files, "-o", tmp_path, "--json")
    assert status == 0
    assert "Certlang.HasShannonCode 7 200 4089635995108338" in out
    with FileLock(project.folder / ".lock"):  # to spare a second build of the same library
        shutil.copytree(project.folder / ".lake", tmp_path / ".lake")
    done = subprocess.run(["lake", "build"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "warning" not in done.stdout, done.stdout
    for report in map(json.loads, out.splitlines()):
        assert f"Built {report['module']}" in done.stdout


def test_check_reports_the_theorem_and_its_axioms(cli):
    status, out, err = cli("check", "--lean", EXAMPLES / "classics" / "fano.cert")
    assert status == 0 and "checking the theorem" in err
    assert "Certlang.HasCovering 7 3 2 7  (needs only the kernel)" in out
    assert "axioms: propext" in out and "native" not in out
    status, out, _ = cli("check", "--lean", "--json", EXAMPLES / "classics" / "e8.cert")
    report = json.loads(out)["lean"]
    assert status == 0 and report["native_decide"]
    assert any("native_decide" in axiom for axiom in report["axioms"])


@pytest.mark.parametrize("proof", ["by decide", "sorry"])
def test_a_false_theorem_is_never_reported(proof):
    false = f"theorem result : 1 = 2 := {proof}\n"
    with pytest.raises(lake.BuildFailed):
        lake.build(replace(theorem(CASES["capset"].certificate), declarations=false))
