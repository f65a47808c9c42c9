"""Digits, comparisons, scores and the exam's verifier all keep to the caller's budget."""

import json

import pytest

import certlang
from certlang.exam.suite import instances
from certlang.models.results import Options, result_of
from certlang.models.scoring import score
from certlang.models.stored import Line
from certlang.render import verdict_text
from certlang.runtime.budget import Budget

MEMORY = 256 << 20


def test_no_later_budget_is_larger_than_that_of_the_check(monkeypatch):
    points = [(i, i * i, 7) for i in range(282)]
    verdict = certlang.check(points, "thomson(n=282)", 1, memory=MEMORY)
    opened, enter = [], Budget.__enter__
    monkeypatch.setattr(Budget, "__enter__", lambda self: opened.append(self) or enter(self))
    assert "is short of" in verdict_text(verdict)
    assert verdict.to_json()["bounds"] and 0 <= score(verdict) < 1
    assert opened and all(each.seconds <= 1 and each.memory == MEMORY for each in opened)


def test_a_larger_budget_buys_more_digits():
    points = [(i, i * i, 7) for i in range(30)]
    few, many = (certlang.check(points, "thomson(n=30)", s).bounds(1000)[0] for s in (0.01, 60))
    assert 12 <= len(few) < 1000 < len(many) and few[:12] == many[:12]


@pytest.mark.parametrize(
    ("options", "stated", "status"),
    [
        (Options(), {}, "valid"),
        (Options(budget=1e-7), {}, "undecided"),
        (Options(), {"budget_seconds": 1e-7}, "undecided"),
    ],
)
def test_the_verifier_of_the_exam_has_the_budget_of_the_row(options, stated, status):
    name, instance = next(each for each in instances().items() if each[1].family == "capset")
    words = [f"{i:0{instance.params['d']}b}" for i in range(64)]
    row = {"problem": name, "answer": words, **stated}
    assert result_of(Line("here", json.dumps(row).encode()), options)["status"] == status
