"""The shapes of recent records: each is proved by rule, and a broken copy is refuted as quickly."""

import re
from functools import cache
from pathlib import Path

import pytest
from conftest import SHARED

import certlang
from certlang.examples import FOLDER
from certlang.expanders import base
from certlang.families import BUILT_IN, register
from certlang.interpreter.program import evaluate_text
from certlang.values.points import as_points

OWN, PUBLISHED = FOLDER / "classics", SHARED / "discovery/records"
SWAP = ("A1^m, A2^m]", "A1^m, A1^m]")
BREAKS = [
    (OWN / "capset-d126.cert", " 2200211", " 2200211 2200222"),
    (OWN / "shannon-c7-d25.cert", "(J - near)", "(J - K)"),
    (OWN / "kissing-d25.cert", "(Leech - S)", "Leech"),
    (OWN / "kissing-d25.cert", "{4, -4}", "{3, -3}"),
    (OWN / "kissing-d25.cert", "signs([4, 4]) *", "signs([4, 3]) *"),
    (OWN / "kissing-d25.cert", "[-3] + [1] * 23", "[3] + [1] * 23"),
]
PUBLISHED_BREAKS = [
    ("c7-het-d30", "J10 - N10, J10 & N10", "J10 - N0 * N0, J10 & N10"),
    ("c7-het-d60", "J15 - N15, J15 & N15", "J15 - N10 * N0, J15 & N15"),
    ("cap-admissible-12-7", '")\nanswer', ' 211000020222")\nanswer'),
    ("cap-admissible-15-10", '")\nanswer', ' 111111111100000 222222222200000")\nanswer'),
    ("cap-admissible-24-17", *SWAP),
    (
        "kissing-25",
        "S * {4, -4}",
        "(S | {vec(4, 4, *[0] * 22), vec(4, 0, 4, *[0] * 21)}) * {4, -4}",
    ),
    ("kissing-26", "(Leech - S - S2)", "(Leech - S)"),
]


@cache
def proved(path):
    return certlang.check(path, budget=8)


def assert_refuted(path, old, new):
    text = path.read_text("utf-8")
    assert old in text and proved(path).proof.rule != "expansion"
    verdict = certlang.check(text.replace(old, new), budget=8)
    assert verdict.status == "invalid" and verdict.code != "expect", verdict
    assert verdict.steps <= max(3 * proved(path).steps, 10**9)
    points = [[evaluate_text(str(x)) for x in point] for point in verdict.witness["points"]]
    assert base.holds(verdict.form, as_points(points)).all()


@pytest.mark.parametrize(("path", "old", "new"), BREAKS, ids=lambda x: getattr(x, "stem", ""))
def test_a_broken_example_is_refuted_by_its_own_members(path, old, new):
    assert_refuted(path, old, new)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new"), PUBLISHED_BREAKS, ids=[b[0] for b in PUBLISHED_BREAKS]
)
def test_a_published_record(shared, name, old, new):
    path = PUBLISHED / f"{name}.cert"
    (objective,) = re.findall(r"#: objective (\d+)", path.read_text("utf-8"))
    assert proved(path).objective == int(objective)
    assert_refuted(path, old, new)


def test_a_refinement_past_the_budget_names_the_step():
    text = """problem shannon(q=7, d=61)
    near = union({0, 2}^i * {0} * {0, 2}^29 * {2} * {0, 2}^(29 - i) for i in 0..29)
    answer ({0, 2}^60 - near) * {0} | {0, 2}^60 * {1}"""
    verdict = certlang.check(text, budget=0.2)
    assert (verdict.status, verdict.code) == ("undecided", "steps")
    assert "counting the points that sets share" in verdict.message or "cells" in verdict.message


def test_the_docs_list_the_register():
    docs = Path(__file__).parents[2] / "docs"
    assert register.table() in (docs / "rules.md").read_text("utf-8")
    for rule in register.RULES:
        assert callable(rule.function) and set(rule.families) <= BUILT_IN.keys()
        assert (docs / f"rules/{rule.page}.md").is_file()
