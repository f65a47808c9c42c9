from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from set_oracle import Words, assert_sound, is_confusable, randoms

import certlang
from certlang.expanders.codes.span import Span
from certlang.families.rules import subgroups


def random_span(rng, q, width):
    scales = [c for c in range(1, q) if q % c == 0]
    rows = [
        [scale * rng.randrange(q) % q for _ in range(width)]
        for scale in rng.choices(scales, k=rng.randint(1, 2))
    ]
    words = np.array(list(product(range(q), repeat=len(rows)))) @ rows % q
    return rows, set(map(tuple, words.tolist()))


@pytest.mark.parametrize("name", ["shannon", "apfree_q"])
@given(rng=randoms, q=st.integers(2, 12), width=st.integers(1, 4))
def test_spans_agree_with_the_definition(name, rng, q, width):
    family, (rows, words) = Words(name, q), random_span(rng, q, width)
    verdict = assert_sound(f"answer span({rows}, over={q})", family.problem(width), family, words)
    assert not verdict.valid or verdict.proof.rule == "subgroup"


@given(randoms, st.integers(2, 12), st.integers(1, 5))
def test_the_search_by_cosets(rng, q, width):
    rows, words = random_span(rng, q, width)
    short = {word for word in words if is_confusable(q, word, (0,) * width)}
    found = subgroups._by_cosets(Span(np.array(rows), q))
    assert not short if found is None else tuple(found.tolist()) in short


@pytest.mark.parametrize(("shortfall", "status"), [(0, "valid"), (1, "invalid")])
def test_a_code_of_high_rank(shortfall, status):
    text = "answer span([[int(i == j) for j in 1..15] + [2^i] for i in 1..15], over=q)"
    verdict = certlang.check(text, f"shannon(q={2**16 + 1 - 2 * shortfall}, d=16)", budget=1)
    assert verdict.status == status


def test_a_span_of_another_modulus_is_no_subgroup():
    assert certlang.check("answer span([(1, 2)], over=5)", "shannon(q=7, d=2)").objective == 5
    assert certlang.check("answer span([(0, 4), (1, 2)], 8)", "shannon(q=11, d=2)").objective == 16
    assert (
        certlang.check("answer span([(1, 4)], over=5)^9", "shannon(q=7, d=18)").code == "confusable"
    )
    assert certlang.check("answer span([(1, 1), (0, 0)], 2)", "apfree_q(q=5, n=2)").valid
    assert certlang.check("answer span([(2,)], over=6)", "apfree_q(q=5, n=1)").status == "invalid"
