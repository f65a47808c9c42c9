"""Whole certificates against their right verdicts.

Each file of `verdicts/` holds one way to get a verdict wrong, or to hang. Its `#:` lines give
every status that is right, and the objective. These labels are model-labelled, and were confirmed
by brute force on the object or on a small analogue.
"""

import re
from pathlib import Path

import pytest
from conftest import SHARED
from marks import assert_marked_verdict

import certlang
from certlang.values.text import number_text

HERE = Path(__file__).parent
LABELLED = {
    p.stem: p
    for folder in (SHARED / "acceptance", HERE / "verdicts")
    for p in folder.glob("*.cert")
}
GOLDEN = {
    f"{path.stem}-{number}": text
    for path in sorted(HERE.glob("golden/*.cert"))
    for number, text in enumerate(re.split(r"^---\n", path.read_text("utf-8"), flags=re.M), 1)
}


@pytest.mark.parametrize("name", sorted(LABELLED))
def test_labelled_certificate(name):
    labels = dict(re.findall(r"^#: (\w+) (.*)", LABELLED[name].read_text("utf-8"), flags=re.M))
    verdict = certlang.check(LABELLED[name], budget=2 if labels["needs"] == "budget" else None)
    assert verdict.status in labels["status"].split(), verdict
    assert verdict.code != "clock"
    if verdict.valid:
        assert number_text(verdict.objective) == labels["objective"]
    else:
        assert verdict.objective is None and verdict.message
        assert (verdict.witness is not None) == (verdict.status == "invalid")


@pytest.mark.parametrize("name", GOLDEN)
def test_golden_certificate(name):
    assert_marked_verdict(GOLDEN[name])
