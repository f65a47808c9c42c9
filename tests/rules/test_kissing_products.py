"""Spherical codes that are unions of products, against all pairs."""

from fractions import Fraction
from itertools import combinations, permutations, product

import pytest
from hypothesis import given
from set_oracle import randoms

import certlang
from certlang import prove
from certlang.expanders import base
from certlang.families.kissing import greatest, products


@pytest.fixture(autouse=True, params=[3, 12])
def low_limits(request, monkeypatch):
    monkeypatch.setattr(products, "_FEW_VECTORS", 0)
    monkeypatch.setattr(greatest, "_MOST_LISTED", request.param)
    monkeypatch.setattr(greatest, "_FEW_PAIRS", request.param // 4)
    monkeypatch.setattr(base, "SMALL", 2)
    monkeypatch.setattr(prove, "_ALWAYS_WORTH_TRYING", 10**10)


def shell(pattern):
    flips = list(product((1, -1), repeat=len(pattern)))
    return {tuple(map(int.__mul__, p, flip)) for p in permutations(pattern) for flip in flips}


def factor(rng, patterns):
    name, pattern = rng.choice(patterns)
    whole = shell(pattern)
    some = set(rng.sample(sorted(whole), min(len(whole), rng.randint(1, 3))))
    stray = {tuple(rng.choice([-1, 0, 0, 1, 2]) for _ in pattern) for _ in range(rng.randint(1, 2))}
    zero = {(0,) * len(pattern)}
    listed = rng.choice([some, some, stray, zero, zero])
    return rng.choice(
        [(name, whole), (f"({name} - {some})", whole - some), *[(str(listed), listed)] * 3]
    )


def signed_square(u, v):
    dot = sum(map(int.__mul__, u, v))
    return Fraction(dot * abs(dot), sum(x * x for x in u) * sum(x * x for x in v))


def assert_right(header, answer, vectors, nudge):
    """Check at the greatest cosine, or just below it."""
    width, zero = len(min(vectors)), (0,) * len(min(vectors))
    worst = max((signed_square(*p) for p in combinations(vectors - {zero}, 2)), default=0)
    limit = max(min(worst, Fraction(99, 100)) - nudge, -1)
    cos = f"{'-' * (limit < 0)}sqrt({abs(limit)})"
    text = f"problem kissing_theta(d={width}, cos={cos})\n{header}\nanswer {answer}"
    verdict = certlang.check(text)
    if zero not in vectors and (worst <= limit or len(vectors) == 1):
        assert (verdict.status, verdict.objective) == ("valid", len(vectors)), text
    else:
        assert verdict.status == "invalid", text
        points = [tuple(point) for point in verdict.witness["points"]]
        assert set(points) <= vectors, text
        assert points == [zero] or (points[0] != points[1] and signed_square(*points) > limit), text
    return verdict


@given(rng=randoms)
def test_unions_of_products_agree_with_all_pairs(rng):
    columns = [
        rng.choice([[(1, 1, 0), (2, 0, 0)], [(1, 1, 0), (1, 0, 0)], [(1, 0), (1, 1)]]),
        [(1,), (2,)],
    ]
    named = [[(f"W{i}{j}", p) for j, p in enumerate(each)] for i, each in enumerate(columns)]
    header = "\n".join(f"{n} = signs(arrangements({p}))" for each in named for n, p in each)
    copies, texts, vectors = rng.choice([0, 1, 1, 2]), [], set()
    for _ in range(rng.randint(1, 3)):
        (a, heads), (b, tails) = (factor(rng, each) for each in named)
        texts.append(f"{a} * {b}^{copies}")
        vectors |= {u + sum(vs, ()) for u in heads for vs in product(tails, repeat=copies)}
    if vectors:
        assert_right(header, " | ".join(texts), vectors, rng.choice([0, Fraction(1, 1000)]))


D4 = shell((1, 1, 0, 0))
HEADER = "D = signs(arrangements([1, 1, 0, 0]))\nE = signs(arrangements([2, 0, 0, 0]))"


def padded(vectors, *tail):
    return {vector + tail for vector in vectors}


@pytest.mark.parametrize("nudge", [0, Fraction(1, 1000)])
@pytest.mark.parametrize(
    ("answer", "vectors"),
    [
        ("D * {1}", padded(D4, 1)),
        ("D * {0} | E * {0}", padded(D4 | shell((2, 0, 0, 0)), 0)),
        ("D * {0} | {(1, 1, 0, 0)} * {1}", padded(D4, 0) | {(1, 1, 0, 0, 1)}),
        ("D * {0} | {(1, 1, 0, 0)} * {0}", padded(D4, 0)),
        (
            "(D - {(1, 1, 0, 0)}) * {0} | {(1, 1, 0, 0)} * {1, -1}",
            padded(D4 - {(1, 1, 0, 0)}, 0) | {(1, 1, 0, 0, 1), (1, 1, 0, 0, -1)},
        ),
        (  # a list of the same length that is no part of the large set
            "signs([1, 1, 1, 1]) * {0} | {(2, 0, 0, 0)} * {0} | signs([5, 0, 0, 0]) * {9}",
            padded(shell((1, 1, 1, 1)) | {(2, 0, 0, 0)}, 0)
            | padded({(5, 0, 0, 0), (-5, 0, 0, 0)}, 9),
        ),
    ],
)
def test_the_rule_is_exact(answer, vectors, nudge):
    verdict = assert_right(HEADER, answer, vectors, nudge)
    assert not verdict.valid or verdict.proof.rule == "greatest inner products"


def test_a_list_outside_the_large_set_is_compared_with_it():
    vectors = padded(shell((5, 0, 0, 0)) | {(4, 3, 0, 0)}, 0)
    answer = "signs(arrangements([5, 0, 0, 0])) * {0} | {(4, 3, 0, 0)} * {0}"
    assert not assert_right("", answer, vectors, Fraction(1, 4)).valid


def test_a_fault_that_was_cut_away_is_no_witness():
    header = "W = signs(arrangements([5, 0, 0, 0])) | {(4, 3, 0, 0)}"
    vectors = padded(shell((5, 0, 0, 0)), 0)
    assert assert_right(header, "(W - {(4, 3, 0, 0)}) * {0}", vectors, 0).valid
    assert not assert_right(header, "(W - {(4, 3, 0, 0)}) * {0}", vectors, Fraction(1, 4)).valid


@pytest.mark.parametrize("nudge", [0, Fraction(1, 1000)])
def test_a_large_factor_of_two_lengths(nudge):
    vectors = padded(D4 | shell((2, 0, 0, 0)), 1)
    assert assert_right(HEADER, "(D | E) * {1}", vectors, nudge).valid == (not nudge)


def test_a_fault_is_found_though_the_witnesses_of_the_large_set_were_cut_away():
    leaders = {(0, 0, 3, 4), (0, 0, -3, 4)}
    answer = f"(signs(arrangements([4, 3, 0, 0])) - {leaders}) * {{0}}"
    vectors = padded(shell((4, 3, 0, 0)) - leaders, 0)
    assert not assert_right("", answer, vectors, Fraction(1, 1000)).valid
