"""The statistics against their definitions, and as each output shows them."""

import json
import runpy
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from certlang.models.report.statistics import best_of, difference, estimate

SIMULATION = runpy.run_path(Path(__file__).parents[2] / "benchmarks/intervals.py")
SCORES = st.lists(st.sampled_from([0, 0, 1, 0.25, 0.5, 1.75]), min_size=1, max_size=8)


@given(SCORES)
def test_best_of_k_and_pass_at_k_equal_their_definitions(scores):
    passes = [float(score > 0) for score in scores]
    for k in range(1, len(scores) + 1):
        assert best_of(scores, k) == approx(fmean(map(max, combinations(scores, k))))
        assert best_of(passes, k) == approx(fmean(map(any, combinations(passes, k))))


@pytest.mark.parametrize(("trial", "truth"), [each[1:] for each in SIMULATION["scenarios"]()])
def test_intervals_cover_the_truth_about_95_times_in_100(trial, truth):
    assert 0.92 < SIMULATION["coverage"](trial, truth, 600) < 0.99


def test_the_paired_test_is_students():
    a, b = [1, 0.5, 0.75, 0, 1, 0.25], [0.5, 0.5, 0, 0.25, 0.5, 0]
    found, p = difference([[x - y] for x, y in zip(a, b, strict=True)], 1)
    expected = stats.ttest_rel(a, b)
    assert (p, *found[1:]) == approx((expected.pvalue, *expected.confidence_interval()))
    assert difference([[1]] * 6, 1)[1] == approx(stats.binomtest(6, 6).pvalue)


def test_copies_within_a_cluster_add_no_certainty():
    values = [0, 1, 1, 0.5, 0]
    assert estimate([[x] * 9 for x in values], 1) == approx(estimate([[x] for x in values], 1))


def test_equal_values_still_leave_doubt_and_one_cluster_gives_no_interval():
    assert estimate([[0]] * 20, 1).high > 0.1 and estimate([[1]] * 20, 1).low < 0.9
    assert estimate([[0, 1]], 1) == (0.5, None, None)


def sample(model, m, is_right):
    reply = rf"\boxed{{{int(not is_right)}{', 1' * m}}}"
    return {"model": model, "problem": f"putnam_2009_b6(m={m}, n=1)", "style": "boxed"} | {
        "reply": reply
    }


def test_every_output_has_them(results, cli):
    rights = {"a": {10: 3, 11: 2, 12: 1}, "b": {10: 1, 11: 0, 12: 1, 13: 3}}
    path = results(
        sample(model, m, index < right)
        for model, counts in rights.items()
        for m, right in counts.items()
        for index in range(3)
    )
    report = json.loads(cli("report", path, "--json", "--compare", "a", "b")[1])
    b, a = report["entries"]
    assert [each["value"] for each in a["pass_at_k"]] == approx([2 / 3, 8 / 9, 1])
    assert [each["value"] for each in a["best_of_k"]] == approx([200 / 3, 800 / 9, 100])
    low, high = b["intervals"]["average_accuracy"]
    assert 0 < low < b["average_accuracy"] < high < 1
    (paired,) = report["comparisons"]
    assert [paired[key] for key in ("instances", "wins", "ties", "losses")] == [3, 2, 1, 0]
    assert paired["difference"] == approx(400 / 9)
    text = cli("report", path, "--compare", "a", "b", "-k", 2, "-k", 5)[1]
    assert f"[{100 * low:.1f}, {100 * high:.1f}]" in text and "too few samples" in text
    latex = cli("report", path, "--latex", "--table", "all")[1]
    assert "\na & 2 & 88.9 & [" in latex and "\na & b & accuracy & 44.4 & [" in latex
