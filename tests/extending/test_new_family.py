"""A family that is added by writing one file and listing it works in every command."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROBLEM = "sumfree(n=99)"
ODD = list(range(1, 100, 2))


@pytest.fixture(scope="module")
def certlang(tmp_path_factory):
    """Runs a command in a copy of the project that has the toy family."""
    copy = tmp_path_factory.mktemp("project")
    for folder in ("certlang", "grammar", "families", "expanders", "examples"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copy(Path(__file__).with_name("sumfree.py"), copy / "families")
    (listing,) = (p for p in copy.glob("families/*.py") if "\nBUILT_IN = {" in p.read_text("utf-8"))
    entry = '\nBUILT_IN = {"sumfree": "sumfree:SumFree",'
    listing.write_text(listing.read_text("utf-8").replace("\nBUILT_IN = {", entry), "utf-8")

    def run(*argv, status=0, **files):
        for name, text in files.items():
            (copy / name.replace("_", ".")).write_text(text, "utf-8")
        command = [sys.executable, "-m", "certlang", *argv]
        environment = {**os.environ, "PYTHONPATH": str(copy)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        done = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    run.folder = copy
    return run


def test_it_goes_through_every_command(certlang):
    text = certlang("construct", PROBLEM)
    assert "objective 50" in certlang("check", "a.cert", a_cert=text)
    assert certlang("eval", "--in", "a.cert", "n") == "99\n"
    assert certlang("fmt", "--check", "a.cert") == ""
    assert json.loads(certlang("expand", "a.cert")) == ODD

    certlang("expand", "a.cert", "-o", "a.csv")
    assert f"valid  {PROBLEM}" in certlang("check", "a.csv", "--problem", "sumfree")
    short = certlang("compress", "a.csv", "--problem", PROBLEM)
    assert (
        len(short) < len(str(ODD)) and json.loads(certlang("expand", "b.cert", b_cert=short)) == ODD
    )
    assert "1 + 1 = 2" in certlang("check", "c.txt", "--problem", PROBLEM, status=1, c_txt="1 2 7")

    certlang("show", "a.cert", "-o", "a.svg")
    assert "Each stroke is a member" in (certlang.folder / "a.svg").read_text("utf-8")
    assert "sumfree(n)" in certlang("problems", "sumfree")
    assert "subset of 1..99" in certlang("statement", PROBLEM)
    assert "subset of 1..99" in certlang("prompt", PROBLEM)
    assert PROBLEM in certlang("grammar", "--problem", PROBLEM)

    replies = [r"\boxed{1,3,5}", r"\boxed{1,2,4}", '{"answer": [2, 3]}', f"```cert\n{text}```"]
    rows = "".join(json.dumps({"problem": PROBLEM, "reply": reply}) + "\n" for reply in replies)
    certlang("grade", "replies.jsonl", "-o", "results.jsonl", replies_jsonl=rows)
    results = map(json.loads, (certlang.folder / "results.jsonl").read_text("utf-8").splitlines())
    outcomes = [(row["status"], row["verdict"]["objective"]) for row in results]
    assert outcomes == [("valid", "3"), ("invalid", None), ("valid", "2"), ("valid", "50")]
    assert "sumfree" in certlang("report", "results.jsonl", "--table", "all", "--html", "a.html")
