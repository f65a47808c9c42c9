"""Short seeded runs of the fuzzer, and proof that it can see a fault."""

import inspect
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
from meaning import comparing
from meaning.comparing import AgainstReference, Result, disagreement
from meaning.programs import program, valid_certificates
from meaning.reference.interpreter import Outcome
from meaning.shrinking import shrink
from meaning.thresholds import INFINITY, Thresholds

from certlang.families import BUILT_IN
from certlang.interpreter.builtins import forms

COMMAND = [sys.executable, str(Path(__file__).parent)]


def run(*options):
    """In a process of its own, since the hook for thresholds changes the product's modules."""
    done = subprocess.run([*COMMAND, *options], capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_product_agrees_with_the_reference():
    judge, texts = AgainstReference(), [program(0, index) for index in range(500)]
    for text in texts:
        finding = judge(text)
        assert not finding, f"{finding.kind}: {finding.detail}\n{shrink(text, finding.recheck)}"
    assert judge.tally["valid", "valid"] > 300
    assert judge.tally["invalid", "invalid"] > 10
    assert judge.tally["senseless", "malformed"] > 25


def test_no_threshold_changes_a_verdict():
    report = run("--mode=thresholds", "--programs=200", "--seed=1")
    assert int(report.splitlines()[-2].removesuffix(" thresholds forced")) > 80


@pytest.mark.slow
def test_a_longer_hunt_finds_nothing():
    assert run("--programs=1000", "--seed=2").endswith("\n0 findings\n")


def test_the_programs_use_every_form_and_family():
    valid = "\n".join(text for text, _ in islice(valid_certificates(), 250))
    assert [name for name in BUILT_IN if f"problem {name}(" not in valid] == []
    source = Path(__file__).with_name("expressions.py").read_text()
    constructors = inspect.getmembers(forms, inspect.isfunction)
    names = [name for name, each in constructors if each.__module__ == forms.__name__]
    assert len(names) >= 16
    assert [name for name in names if name[0] != "_" and name not in source] == []


@pytest.mark.parametrize(
    ("outcome", "result", "kind"),
    [
        (Outcome("valid", 3), Result("valid", 4, None), "wrong verdict"),
        (Outcome("valid", 3, may_refuse=True), Result("invalid", None, "line"), "wrong verdict"),
        (Outcome("invalid"), Result("valid", 4, None), "wrong verdict"),
        (Outcome("senseless"), Result("valid", 4, None), "accepted nonsense"),
        (Outcome("valid", 3), Result("malformed", None, "wrong-kind"), "refused sense"),
        (Outcome("valid", 3), Result("undecided", None, "unproved"), "refused sense"),
        (Outcome("unspecified"), Result("crash", None, "KeyError"), "crash"),
        (Outcome("valid", 3, may_refuse=True), Result("malformed", None, "wrong-kind"), None),
    ],
)
def test_what_counts_as_a_finding(outcome, result, kind):
    assert disagreement(outcome, result) == kind


def test_a_planted_fault_is_found_and_shrunk(monkeypatch):
    def miscounting(text, rules=True):
        result = honest(text, rules)
        return result._replace(objective=99) if "signs" in text else result

    honest = comparing.ask
    monkeypatch.setattr(comparing, "ask", miscounting)
    text = "problem kissing(d=2)\nanswer ({(1, 0)} | signs([(1, 0), (0, 1)])) - {(0, 1)}"
    finding = AgainstReference()(text)
    assert finding.kind == "wrong verdict"
    assert shrink(text, finding.recheck) == "problem kissing(d=2)\nanswer signs([(0, 1)])"


def test_a_new_threshold_is_forced_without_being_listed():
    source = "_NOVEL = 50\ndef paths(xs):\n    return len(xs) < _NOVEL, len(xs) < 1 << 14\n"
    thresholds = Thresholds()
    tree = thresholds.rewritten(source)
    assert thresholds.known == {"columns", "NOVEL", "len(xs) < 1 << 14"}
    module = {"_threshold": thresholds.value}
    exec(compile(tree, "new.py", "exec"), module)
    assert module["paths"](range(99)) == (False, True)
    with thresholds.forced("low"):
        assert module["paths"]([]) == (False, False)
    with thresholds.forced("high"):
        assert module["paths"](range(INFINITY - 1)) == (True, True)
