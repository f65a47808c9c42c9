"""The column engine at its edges: error bounds, near ties, BLAS, and its switch."""

import builtins as python
import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lang.expressions import DATA, in_certlang

from certlang.algebra.deferred import Deferred
from certlang.interpreter import builtins
from certlang.interpreter.comprehensions import Generated
from certlang.interpreter.engine import columns
from certlang.interpreter.program import evaluate_text
from certlang.interpreter.scope import Scope
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Undecided
from certlang.syntax.parse import parse_expression
from certlang.values.packed import dyadic, from_array
from certlang.vectorize import estimates
from certlang.vectorize.builtins import WAYS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
finite = st.floats(allow_nan=False, allow_infinity=False)
EXACT = {"min": min, "max": max, "+": Fraction.__add__, "-": Fraction.__sub__}
EXACT |= {"*": Fraction.__mul__, "/": Fraction.__truediv__}


def agree(text, **options):
    found = in_certlang(text, columns=True, **options)
    assert found == in_certlang(text, columns=False, **options), text
    return found


@given(
    st.lists(finite | st.floats(-2, 2), min_size=1, max_size=4),
    st.lists(st.tuples(st.sampled_from([*EXACT]), st.integers(0, 99), st.integers(0, 99))),
)
def test_the_true_number_lies_within_its_bounds(floats, steps):
    known = [(estimates.Estimate(np.array([x]), 0.0), Fraction(x)) for x in floats]
    for symbol, i, j in steps[:8]:
        (a, x), (b, y) = known[i % len(known)], known[j % len(known)]
        if symbol != "/" or y:
            known.append((estimates.OPERATORS[symbol](a, b), EXACT[symbol](x, y)))
    for estimate, number in known:
        (low,), (high,) = (end.tolist() for end in estimates.bounds(estimate))
        assert not (number < low or number > high)
        if number >= 0:
            (low,), (high,) = (
                e.tolist() for e in estimates.bounds(estimates.square_root(estimate))
            )
            assert not (0 < low < np.inf and Fraction(low) ** 2 > number)
            assert not (high < np.inf and Fraction(high) ** 2 < number)


@given(finite, st.integers(-3, 3), st.sampled_from(["1", "1e-300", "1e300", "1/3"]))
def test_near_ties_are_decided_exactly(x, ulps, scale):
    with np.errstate(over="ignore"):
        near = x + ulps * float(np.spacing(x)) if abs(x) < 1e308 else x
    body = f"(a * {scale} + b) - b"
    tests = f"{body} < b * {scale}, {body} == b * {scale}, (a - b)^2 > 0"
    text = f"([({tests}) for a in X for b in X], min({body} for a in X for b in X))"
    agree(text, floats=[x, near, -near, x / 3])


@pytest.mark.parametrize(
    "text",
    [
        "min((a - c)^2 + (b - d)^2 for (a, b), (c, d) in combinations(P, 2))",
        "[floor(x * 10) + ceil(x / 3) + round(5 * x) for x in D]",
        "max(sum(X[i] * X[k - i] for i in 0..k) for k in 0..8)",
        "sum(sum(X[i] * X[k - i] for i in 0..k)^2 for k in 0..8)",
        "[sqrt(x^2 + 1) > x + 1/2 for x in X]",
        "max(sin(x) + exp(x) * log(x + 1) + (x + 1)^(1/3) for x in X)",
        "[vec(p) / sqrt(p @ p) == (-0.6, 0.8) for p in P]",
        "{x * y for x in D for y in D}",
        "min(P, key=lambda p: abs(p[0] - p[1]))",
        "[sum(a != b for a, b in zip(u, v)) for u, v in combinations(W, 2)]",
        "[u[:k] == v[-k:] for u in W for v in W for k in 1..3]",
        "[w[::-1] + ('a' if w.count('1') > 1 else 'b') for w in W]",
        "[u @ v for u in M for v in M]",
        "[det([u[:3], v[:3], w[:3]]) for u, v, w in permutations(M, 3)]",
    ],
)
def test_fractions_roots_and_words_never_leave_columns(text, monkeypatch):
    expected = in_certlang(f"{DATA} answer {text}", columns=False)
    assert expected[0] != "error"
    monkeypatch.delattr(Generated, "passing")
    assert in_certlang(f"{DATA} answer {text}", columns=True) == expected


@pytest.mark.parametrize("size", [2047, 2048, 2049, 47453132, 47453133, 2**31 - 1])
def test_products_at_the_edge_of_each_type_of_float(size):
    rows = f"M = [[{size} - (i * j) % 3 for j in 0..3] for i in 0..5]"
    agree(f"{rows} answer ([u @ v for u in M for v in M], M @ transpose(M), M @ M[0])")
    agree(f"{rows} answer [sum(a * b + 1 for a, b in zip(u, v)) for u in M for v in M]")


@pytest.mark.parametrize("start", ["[1]", "(1, 2)", "'a'", "vec(1, 2)", "1/2"])
def test_a_product_is_regrouped_only_while_it_is_a_number(start):
    agree(f"prod((-1 for _ in 1..100), start={start})")
    agree(f"prod({start} if i == 0 else -1 for i in 0..100)", chunk=7)


def test_a_long_sum_of_roots_is_known_by_close_bounds():
    """One term has lost most of its digits to cancellation, and is worked out exactly."""
    terms = "1 / sqrt(((k - 77)^2 + 1e-9) / 3 + 1/7 - 1/7) for k in 1..200"
    found = evaluate_text(f"sum({terms})")
    assert type(found) is Deferred and found.high - found.low < found.low / 10**11
    with columns("off"):
        assert found.low < evaluate_text(f"sum({terms})") < found.high


def test_a_sum_of_roots_that_are_rational_is_a_fraction():
    assert type(evaluate_text("sum(sqrt(k^2 / 49) for k in 1..200)")) is Fraction


@pytest.mark.parametrize(
    "text",
    [
        "f(L) = sum(L) if len(L) < 40 else f(L[1:]) answer f([x / 3 for x in 1..400])",
        "[reduce(lambda t, k: abs(1 - t) / 2, 1..300, x) for x in X]",
        "L = [(w, x) for w in ['ab', 'cd'] for x in X] answer [(w, x, None) for w, x in L]",
        "[exp(10^k) > x for k in 0..3 for x in X]",
    ],
)
def test_deep_formulas_and_mixed_rows(text):
    assert agree(text)[0] != "error"


@given(st.lists(finite | st.floats(-2, 2, width=32), min_size=1))
def test_floats_over_one_denominator(floats):
    numerators, denominator = dyadic(np.array(floats))
    assert [Fraction(n, denominator) for n in numerators.tolist()] == list(map(Fraction, floats))


@pytest.mark.parametrize("dtype", [np.int16, np.int64, float])
@pytest.mark.parametrize("term", ["x", "sum(A[0] + y / 3 for y in A[1:] if y < x)"])
def test_a_deferred_sum_does_not_read_the_callers_array(dtype, term):
    def total(array):
        text = f"sum(sqrt({term}) for x in A)"
        scope = Scope(text)
        scope.bind("A", from_array(array))
        return scope.evaluate(parse_expression(text))

    array = np.arange(102, 2, -1, dtype=dtype)
    found, expected = total(array), total(array.copy()).exact()
    array += 7
    assert found.exact().enclosure(80) == expected.enclosure(80)


def test_a_repeat_before_a_fault_is_found():
    assert agree("distinct(10 // (7 - x) for x in 0..200)") == ("bool", False)


def test_the_interpreter_runs_without_the_engine():
    script = (
        "import sys; from certlang.interpreter.program import evaluate_text as value;"
        "print(value('sum(x * y for x in 1..200 for y in {z / 2 for z in 0..3})'),"
        "any('vectorize' in name for name in sys.modules))"
    )
    environment = {"CERTLANG_COLUMNS": "off", "PYTHONPATH": ":".join(sys.path)}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert done.stdout.split() == [b"60300", b"False"], done.stderr


def test_the_page_lists_the_register():
    page = (Path(__file__).parents[2] / "docs" / "columns.md").read_text("utf-8")
    assert set(WAYS) <= set(builtins.names())
    for way in ("within_rows", "down_rows"):
        names = " ".join(sorted(name for name, ways in WAYS.items() if getattr(ways, way)))
        assert f"`{names}`" in page


@pytest.mark.parametrize(
    "text",
    [
        "reduce(lambda t, i: (t, i << 7000), 1..10^9, 0)",
        "reduce(lambda f, i: (lambda x, k=i << 7000: f(x)), 1..10^9, abs)",
        "reduce(lambda t, i: {1: t, 2: i << 7000}, 1..10^9, 0)",
        "R = (1 << 10^6)..(2 << 10^6) answer [R[i] for i in 1..10^4]",
        "S = 1 << 10^6 answer [sum([S, i]) for i in 0..10^5]",
    ],
)
def test_memory_is_counted_whatever_made_the_value(text):
    with Budget(2, 1 << 23), pytest.raises(Undecided) as stop:
        evaluate_text(text)
    assert stop.value.code == "memory"


def test_next_never_gives_one_member_twice():
    assert evaluate_text("(next(x for x in 3..9), next(iter([]), 7))") == (3, 7)
    for text in ("g = iter(1..3) answer (next(g), next(g))", "next([1])", "next(iter([]))"):
        with pytest.raises(Malformed):
            evaluate_text(text)


def test_each_built_in_of_python_is_there_or_has_a_hint_of_its_own():
    names = {name for name in vars(python) if re.fullmatch("[a-z]+", name)} - {*builtins.names()}
    for name in names:
        with pytest.raises(Malformed) as stop:
            evaluate_text(f"{name}(1)")
        assert not stop.value.hint.startswith(("bind it", "did you mean")), name


@pytest.mark.parametrize(
    "form", ["(0..2)^6", "GF(3)^6", "(0..1)^9 - {0}^9", "cayley(cyclic(300), [1])", "GF(211)^1"]
)
@pytest.mark.parametrize(
    "use",
    [
        "sorted(X, key=f, reverse=True)",
        "(min(X, key=f), max(X, key=f))",
        "list(map(f, X))",
        "list(filter(f, X))",
    ],
)
def test_a_function_over_a_form_agrees_with_its_rows(form, use):
    found = agree(f"X = {form}\nf = lambda v: int(v[0] + 2 * v[-1]) % 3\n{use}")
    assert "malformed" not in str(found).lower()
