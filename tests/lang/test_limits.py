"""No expression runs long, grows large or recurses deep without being stopped by the budget."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Undecided


def forever(body, bindings):
    return f"{bindings} answer reduce(lambda _, i: ({body}, 0)[1], 1..10^9, 0)"


def outcome(text, seconds=0.1, memory=1 << 26):
    with Budget(seconds, memory) as budget:
        try:
            return evaluate_text(text), budget.spent
        except Undecided as error:
            return error.code, budget.spent


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("9^9^9", "steps"),
        ("1e999999999", "steps"),
        ("1 << 10^30", "steps"),
        ("[0, 1] * 10^12", "steps"),
        ("{x for x in 1..10^18 if x^2 == 4}", "steps"),
        ("any(x < 0 for x in 1..10^18)", "steps"),
        ("reduce(lambda x, i: x * x + i, 1..100, 3)", "steps"),
        ("{reduce(lambda t, i: (t, t), 1..60, 0)}", "steps"),
        ("f(x) = reduce(lambda t, i: [t, t], 1..60, x) answer f(0) == f(0)", "steps"),
        ("{x * (2^61 - 1) for x in 1..10^5}", "steps"),
        ("f(n) = n if n < 2 else f(n - 1) + f(n - 2) answer [f(n) for n in 0..200]", "steps"),
        *[(forever(f"1 {symbol} B", "B = 2^(10^7)"), "steps") for symbol in ("^", ">>", "+", "/")],
        (forever("B == C", "B = 2^(10^7) C = B + 0"), "steps"),
        (forever("1 in L", "L = [1/2] * 10^5"), "steps"),
        (forever("p in s", "s = 'a' * 20000 p = 'a' * 90 + 'baaaaa'"), "steps"),
        ("len([[x] * 10^5 for x in 1..10^4])", "memory"),
        ("len([2^(10^6) + x for x in 1..10^4])", "memory"),
        ("len([x for x in 1..10^7])", "memory"),
        ("f(x) = f(x + 1) + 1 answer f(0)", "depth"),
        ("(" * 6000 + "1" + ")" * 6000, "depth"),
        ("{reduce(lambda t, i: (t,), 1..20000, 0)}", "depth"),
        ("list(reduce(lambda g, i: map(abs, g), 1..5000, [1]))", "depth"),
    ],
    ids=lambda text: text[-50:],
)
def test_the_limit_that_stops_it(text, limit):
    first = outcome(text, seconds=0.1 if limit == "steps" else 2)
    assert first[0] == limit
    assert limit != "steps" or outcome(text) == first


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("f(n) = n and 1 + f(n - 1) answer f(2500)", 2500),
        ("f(n) = n and 1 + sum(f(m) for m in [n - 1]) answer f(1000)", 1000),
        ("f(n) = n and 1 + max(map(f, [n - 1])) answer f(1000)", 1000),
        ("1" + " + 1" * 3000, 3001),
        ("len(" + "[" * 1000 + "]" * 1000 + ")", 1),
        ("1 if 0 else " * 1000 + "2", 2),
    ],
    ids=lambda text: str(text)[:40],
)
def test_pythons_depth_is_allowed_in_any_thread(text, value):
    limit = sys.getrecursionlimit()
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: outcome(text, seconds=5), range(2))
    assert one == other
    assert one[0] == value
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("len(reduce(lambda L, i: L + [i], 1..3000, []))", 3000),
        ("sum(len([x] * 10^4) for x in 1..500)", 5 * 10**6),
        ("sum(len({y for y in 1..x}) for x in 5000..5199)", 1019900),
        ("sum(x % 2 for x in 1..10^7)", 5 * 10**6),
    ],
)
def test_memory_that_is_free_again_is_not_counted(text, value):
    assert outcome(text, seconds=5, memory=1 << 23)[0] == value


def test_an_early_answer_does_not_pay_for_the_rows_after_it():
    text = "slow(n) = sum(1..10^n) answer any(x == 1 or slow(x) < 0 for x in 1..1000)"
    assert outcome(text)[0] is True


def test_undecided_points_at_the_costly_expression():
    text = "a = 2\nb = 1 + len([0] * 10^12)\nanswer a"
    with Budget(), pytest.raises(Undecided) as caught:
        evaluate_text(text)
    span = caught.value.span
    assert (span.line, text[span.start : span.stop]) == (2, "[0] * 10^12")


@pytest.mark.parametrize(
    "text",
    [
        "tuple(product(0..1, repeat=30))",
        "[v for v in product(0..2, repeat=30) if sum(v) == 1]",
        "set(permutations([0] * 10 + [1] * 10))",
        "sum(map(sum, combinations(1..50, 25)))",
        "union(combinations_with_replacement(1..30, 30))",
    ],
)
def test_too_many_tuples_are_refused_before_any_is_made(text):
    code, spent = outcome(text, seconds=60, memory=4 << 30)
    assert code in ("steps", "memory") and spent < 10**7


def test_tuples_are_counted_without_being_made():
    assert outcome("len(combinations(1..50, 25)) == comb(50, 25)")[0] is True
    makers = "[combinations, combinations_with_replacement, permutations, power]"
    power = "power(X, r) = product(X, 0..1, repeat=r)"
    streams = f"f(range(n), r) for f in {makers} for n in 0..3 for r in 0..4"
    text = f"{power} answer all(len(s) == sum(1 for _ in s) for s in [{streams}])"
    assert outcome(text, seconds=5)[0] is True
