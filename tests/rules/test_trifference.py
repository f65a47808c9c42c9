"""Linear codes, listed cosets and products."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trifference_oracle import audited, checked

from certlang.algebra.fields import field
from certlang.expanders.algebra import unite
from certlang.expanders.codes.span import Span
from certlang.expanders.sets.product import Product
from certlang.families.trifference import linear
from certlang.values.points import Points, as_points

TETRACODE = Span(np.array([[1, 0, 1, 1], [0, 1, 1, 2]]), field(3))
ZERO = as_points(["0"])


def random_span(seed, rank, length):
    return Span(np.random.default_rng(seed).integers(3, size=(rank, length)), field(3))


@st.composite
def spans(draw, ranks):
    """Codes near the length at which they start to be valid, where faults are few."""
    rank, m = draw(ranks), draw(st.integers(1, 4))
    length = 6 * rank + 7 * m + draw(st.integers(-14, 14))
    return random_span(draw(st.integers(0, 10**6)), rank, max(length, 1)), m


@given(spans(st.integers(4, 6)))
def test_linear_codes_agree_with_expansion(case):
    audited(*case)


@given(spans(st.integers(1, 3)))
def test_codes_of_few_words_agree_with_expansion(case):
    verdict = audited(*case)
    assert not verdict.valid or verdict.proof.rule == "linear code"


def test_a_binary_word_spans_two_words_and_not_three():
    assert audited(Span(np.array([[1, 1]]), 2)).proof.size == 2


def test_few_words_that_are_not_ternary_or_not_separated_are_refuted():
    assert audited(Span(np.array([[1, 0, 1, 1], [0, 1, 1, 0]]), 2)).status == "invalid"
    assert audited(Span(np.array([[2, 0, 2, 2], [0, 2, 2, 0]]), 4)).status == "invalid"
    assert audited(Span(TETRACODE.rows[:, :3], field(3))).status == "invalid"
    assert audited(Span(np.zeros((1, 3), np.int64), field(3))).objective == 1


@pytest.mark.parametrize("rank_steps", [0, 10**9], ids=["by rank", "by pairs"])
@given(spans(st.integers(1, 4)), st.sampled_from([0, 0, 150]))
def test_each_test_of_a_word_is_exact(both_ways, monkeypatch, rank_steps, case, lead):
    monkeypatch.setattr(linear._Code, "_rank_steps", lambda self: rank_steps)
    span, m = case
    rows = np.hstack([np.repeat(span.rows[:, :1], lead, axis=1), span.rows])
    code = Span(rows, field(3))
    found = linear.decide_linear(code.basis, m)
    assert found is not None
    assert hasattr(found, "rule") == is_separated(code, m)


def is_separated(span, m):
    """Whether all triples through the zero word are separated, which settles a linear code."""
    words = span.points().array
    words = words[words.any(axis=1)]
    counts = (words == 1).astype(int) @ (words == 2).T
    return bool(((counts + counts.T)[~np.eye(len(words), dtype=bool)] >= m).all())


@given(st.integers(0, 10**6), st.integers(52, 75))
def test_the_two_tests_agree_on_larger_codes(seed, length):
    span = random_span(seed, 9, length)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(linear._Code, "_rank_steps", lambda self: 10**4)
        by_pairs = checked(span).status
    assert checked(span).status == by_pairs != "undecided"


def test_a_light_word_alone_refutes():
    word = Span(np.array([[1, 1] + [0] * 10_000]), field(3))
    assert audited(word, m=2).proof.rule == "linear code"
    assert audited(word, m=3).status == "invalid"


def test_a_span_modulo_two_is_not_ternary():
    rows = random_span(0, 5, 60).rows % 2
    assert audited(Span(rows, 2)).status == "invalid"


def test_a_code_past_the_budget_is_refuted_if_that_is_quick():
    assert checked(random_span(0, 60, 100)).status == "invalid"
    verdict = checked(random_span(0, 40, 600))
    assert verdict.status == "undecided"
    assert "linear code" in verdict.message


def test_a_listed_coset_is_linear():
    words = (random_span(1, 6, 90).points().array + np.arange(90)) % 3
    assert audited(Points(words)).proof.rule == "linear code"
    assert audited(Points(words), m=15).status == "invalid"


def test_a_list_that_is_nearly_a_coset_is_expanded():
    words = random_span(1, 6, 90).points().array.copy()
    words[-1] = np.where(np.arange(90) % 2, words[1], words[5])
    assert audited(Points(words)).status == "invalid"
    part = random_span(1, 7, 120).points().array[:1500]
    assert checked(Points(part)).proof.size == 1500


FACTORS = [TETRACODE, ZERO, as_points(["21"]), as_points(["0", "2"]), as_points(["00", "01", "10"])]


@given(
    st.lists(st.tuples(st.sampled_from(FACTORS), st.integers(1, 2)), min_size=1, max_size=3),
    st.integers(1, 2),
    st.booleans(),
)
def test_products_agree_with_expansion(factors, m, nested):
    form = Product(factors)
    form = Product([(ZERO, 2), (form, 1)]) if nested else form
    if form.size() <= 10_000:
        verdict = audited(form, m)
        assert not verdict.valid or verdict.proof.rule == "product"


def test_a_huge_power_is_refuted():
    assert checked(Product([(TETRACODE, 300)])).status == "invalid"


def test_a_union_separated_once_is_not_separated_twice():
    words = [as_points([word]) for word in ("01", "11", "21")]
    terms = [Product([(word, 1), (ZERO, 1)]) for word in words]
    union = unite(unite(terms[0], terms[1]), terms[2])
    assert audited(union).valid
    assert audited(union, m=2).status == "invalid"
    assert checked(unite(Product([(TETRACODE, 30)]), Product([(ZERO, 120)])), 2).code == "triple"
