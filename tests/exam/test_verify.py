import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certlang import check, verify
from certlang.exam import digits
from certlang.exam.shapes import Task
from certlang.runtime.errors import Malformed

CERTIFIED = {"m": 1, "representation": "certified"}
QUADRATIC = {"d": 2, "representation": "quadratic"}
PENTAGON = ["00", "12", "24", "31", "43"]
TETRACODE = {"linear": ["1011", "0112"]}
ROOTS = {"radicand": 3, "vectors": [[[2, 0], [0, 0]], [[1, 0], [0, 1]], [[-1, 0], [0, 1]]]}


def concatenation(**changes):
    spec = {"inner": TETRACODE, "inner_n": 4, "inner_m": 1, "field": [1, 0, 1]}
    return {"rs_concat": spec | {"length": 4, "dimension": 2} | changes}


def numerals(**changes):
    return {"digits": {"base": 4, "allowed": [0, 1], "length": 3, "offset": 1} | changes}


@pytest.mark.parametrize(
    ("family", "params", "answer", "objective"),
    [
        ("capset", {"d": 2, "unknown": 1}, {"answer": ["00", "01"], "why": ""}, 2),
        ("capset", {"d": 2}, {"product": [["0", "1"], [""], ["1", "2"]], "extra": 1}, 4),
        ("apfree_q", {"q": 4, "n": 1}, ["0", "2"], 2),
        ("corners", {"n": 4}, [], 0),
        ("corners", {"n": 4}, {"diff_set": "01"}, 7),
        ("corners", {"n": 4}, {"diff_set": [0, 1.9, " -3 ", 99]}, 8),
        ("corners", {"n": 4}, {"diff_set": {"base": 3, "allowed": [0, 1], "length": 1}}, 7),
        ("lineq", {"a": 1, "b": 2, "n": 9}, [], 0),
        ("lineq", {"a": 1, "b": 2, "n": 20}, numerals(), 6),
        ("lineq", {"a": 1, "b": 2, "n": 99}, numerals(sum_squares=2.0), 3),
        ("lineq", {"a": 1, "b": 2, "n": 99}, numerals(sum_squares=2.5), 0),
        ("lineq", {"a": 1, "b": 2, "n": 99}, numerals(allowed=[]), 0),
        ("schur", {"k": 3}, [2, 0, 0, 2], 4),
        ("heilbronn", {"n": 3}, [[0, 0], [1, 1], [2, 2]], 0.0),
        (
            "heilbronn_shape",
            {"n": 3, "T": [[0, 0], [0, 9], [9, 0]]},
            [[0, 0], [3, 0], [0, 9]],
            1 / 3,
        ),
        ("kissing", {"d": 3}, {"orbit": [[1, "1", 0.5]], "signs": "false"}, 12),
        ("kissing", {"d": 3}, {"orbit": [[1, 1, 0], [0, 1, 1]], "signs": None}, 3),
        ("kissing", QUADRATIC, {"quadratic_vectors": ROOTS}, 3),
        ("kissing_theta", {"d": 3, "cos100": -34}, {"orbit": [[1, 1, 1]]}, 8),
        ("kissing_theta", {"d": 1, "cos100": 150}, [[2], [2], [1]], 3),
        ("degdiam", {"d": 2, "k": 0}, [[0, 1], [1, 2], [0, 2]], 3),
        (
            "degdiam",
            {"d": 4, "k": 2},
            {"cayley": {"moduli": [13], "generators": [[1, 7], [5], [0]]}},
            13,
        ),
        (
            "degdiam",
            {"d": 2, "k": 2},
            {"cayley": {"moduli": [2, 1, 2], "generators": ["101", "001"]}},
            4,
        ),
        ("covering", {"v": 3, "k": 2, "t": 1}, [[0, 1], [1, 0], [2, 1]], 3),
        ("mols", {"n": 2}, [[[0, 1], [1, 0]]], 1),
        ("matmul", {"n": 1, "m": 1, "p": 1}, [[[1], [1], [1]], [[0], [0], [0]]], 2),
        ("labs", {"N": 3}, [1.0, 1, -1.0], 4.5),
        (
            "shannon",
            {"q": 5, "d": 81},
            {"factors": [{"words": PENTAGON, "power": 40}, {"words": ["0"]}]},
            5**40,
        ),
        ("shannon", {"q": 5, "d": 4}, {"product": [PENTAGON, PENTAGON]}, 25),
        ("trifference", {"n": 4, "m": 1}, {"linear": ["1011", "0112", "0000"]}, 9),
        ("trifference", {"n": 2, **CERTIFIED}, {"linear_code": ["00", "00"]}, 1),
        ("trifference", {"n": 17, **CERTIFIED}, concatenation(), 81),
    ],
)
def test_the_exam_accepts(family, params, answer, objective):
    verdict = verify(family, params, answer)
    assert (verdict.valid, verdict.message) == (True, "")
    assert (verdict.objective, type(verdict.objective)) == (objective, type(objective))


@pytest.mark.parametrize(
    ("family", "params", "answer"),
    [
        ("capset", {"d": 1}, []),
        ("capset", {"d": 1}, None),
        ("capset", {}, ["0"]),
        ("capset", {"d": 1}, {"answer": {"answer": ["0"]}}),
        ("capset", {"d": 2}, [[0, 1]]),
        ("capset", {"d": 2}, {"product": [["0", "0"], ["1"]]}),
        ("capset", {"d": 15}, {"product": [["0", "1"]] * 15}),
        ("apfree_q", {"q": 11, "n": 1}, ["a"]),
        ("apfree_q", {"q": 5, "n": 1}, {"product": [["0"]]}),
        ("corners", {"n": 4}, [[0, 1.0]]),
        ("corners", {"n": 4}, ""),
        ("corners", {"n": 60_001}, {"diff_set": [0]}),
        ("lineq", {"a": 1, "b": 2, "n": 9}, [True]),
        ("lineq", {"a": 1, "b": 2, "n": 9}, numerals(offset=None)),
        ("lineq", {"a": 1, "b": 2, "n": 9}, numerals(sum_squares="2")),
        ("lineq", {"a": 1, "b": 2, "n": 9}, numerals(length=18)),
        ("schur", {"k": 2}, [1, 2, 2, 1]),
        ("heilbronn", {"n": 2}, [[0, 0], [1, 1]]),
        ("heilbronn_shape", {"n": 3, "T": [[0, 0], [1, 1], [2, 2]]}, [[0, 0], [1, 1], [2, 2]]),
        ("kissing", {"d": 1}, [[1001]]),
        ("kissing", {"d": 1}, {"orbit": ["1"]}),
        ("kissing", {"d": 16}, {"orbit": [list(range(16))]}),
        ("kissing", {"d": 2}, {"quadratic_vectors": ROOTS, "orbit": [[1, 0]]}),
        ("kissing", QUADRATIC, {"orbit": [[1, 0]], "signs": 1}),
        ("kissing_theta", {"d": 1, "cos100": 150}, [[0]]),
        ("degdiam", {"d": 2, "k": 2}, [[0, True], [True, 2], [0, 3], [2, 4]]),
        ("degdiam", {"d": 2, "k": 2}, [[1, 0]]),
        ("degdiam", {"d": 2, "k": 2}, [[0, 2]]),
        ("degdiam", {"d": 2, "k": 2}, [[0, 1], [0, 1]]),
        ("degdiam", {"d": 2, "k": 2}, {"cayley": {"moduli": [0], "generators": [[1]]}}),
        ("covering", {"v": 2, "k": 3, "t": 1}, [[0, 1, 1]]),
        ("mols", {"n": 2}, [[[1, 2], [2, 1]]]),
        ("matmul", {"n": 1, "m": 1, "p": 1}, [[[5], [1], [1]], [[-4], [1], [1]]]),
        ("labs", {"N": 3}, [1, 1, 0]),
        ("labs", {"N": 3}, [1, True, -1]),
        ("shannon", {"q": 5, "d": 2}, {"product": [PENTAGON], "note": ""}),
        ("shannon", {"q": 11, "d": 1}, ["0"]),
        ("trifference", {"n": 4, "m": 1}, {"linear_code": ["1011"]}),
        ("trifference", {"n": 4, "m": 1}, {"linear": ["1011", "1011"]}),
        ("trifference", {"n": 16, **CERTIFIED}, concatenation(field=[2, 0, 1])),
        ("trifference", {"n": 16, **CERTIFIED}, concatenation(length=3)),
        ("trifference", {"n": 16, **CERTIFIED}, concatenation(inner_m=2)),
        ("no-such-family", {}, []),
    ],
)
def test_the_exam_refuses(family, params, answer):
    verdict = verify(family, params, answer)
    assert verdict.status in ("invalid", "malformed") and verdict.message
    assert verdict.objective == 0


def test_check_applies_no_size_limit_of_the_exam():
    assert check({"product": [["0", "1"]] * 15}, "capset(d=15)").objective == 2**15


def walk_as_the_exam_does(base, allowed, length, target, offset, high, most_prefixes, most_values):
    entered, kept = itertools.count(1), []

    def enter(depth, value, squares):
        if next(entered) > most_prefixes or len(kept) > most_values:
            raise OverflowError
        if target is not None and squares > target:
            return
        if depth < length:
            for digit in allowed:
                enter(depth + 1, value * base + digit, squares + digit**2)
        elif target in (None, squares) and 1 <= value + offset <= high:
            kept.append(value + offset)

    try:
        enter(0, 0, 0)
    except OverflowError:
        return None
    return sorted(set(kept))


@given(
    st.sampled_from([4, 2**40]),
    st.lists(st.integers(0, 3), max_size=3),
    st.integers(1, 3),
    st.none() | st.integers(-1, 10),
    st.integers(-5, 5),
    st.integers(1, 40),
    st.integers(0, 8),
)
def test_digits_match_a_walk_over_prefixes(
    monkeypatch, base, allowed, length, target, offset, prefixes, values
):
    monkeypatch.setattr(digits, "MOST_PREFIXES", prefixes)
    monkeypatch.setattr(digits, "MOST_VALUES", values)
    spec = {
        "base": base,
        "allowed": allowed,
        "length": length,
        "sum_squares": target,
        "offset": offset,
    }
    try:
        found = digits.digit_values(Task({}), spec, 1, 50).tolist()
    except Malformed:
        found = None
    assert found == walk_as_the_exam_does(
        base, allowed, length, target, offset, 50, prefixes, values
    )


def test_real_answers_get_the_exams_verdict(shared):
    for case in map(json.loads, (shared / "exam/answers.jsonl").read_text().splitlines()):
        verdict = verify(case["family"], case["params"], case["answer"])
        assert (verdict.valid, verdict.objective) == (case["valid"], case["objective"]), case["id"]


def test_the_examples_of_the_format_description(shared):
    count = 0
    for section in (shared / "exam/formats.md").read_text().split("\n### ")[1:]:
        for params, answer, objective in re.findall(r"Example: `(.*?)` `(.*?)` -> (\S+)", section):
            verdict = verify(section.split()[0], json.loads(params), json.loads(answer))
            assert (verdict.valid, verdict.objective) == (True, json.loads(objective)), answer
            count += 1
    assert count > 20
