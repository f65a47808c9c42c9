from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scheme_oracle import RINGS, STRASSEN, check_witness, naive, near_schemes, scaled, shape_of

from certlang.api import check
from certlang.expanders.sequences.kronecker import kronecker
from certlang.families.matmul import MatMul

NEGATED = scaled(STRASSEN, 1, 1, -1)


def audited(*factors, **ring):
    form = kronecker(*factors)
    scheme = list(form)
    problem = MatMul(*shape_of(scheme), **ring)
    verdict = check(form, problem)
    for other in (check(form, problem, rules=False), check(scheme, problem)):
        assert (verdict.status, verdict.objective) == (other.status, other.objective)
    if verdict.status == "invalid":
        check_witness(verdict.witness, scheme, ring.get("over"))
    return verdict


@pytest.mark.parametrize("ring", RINGS, ids=str)
@settings(max_examples=settings.default.max_examples // 2)
@given(st.data())
def test_products_agree_with_expansion(ring, data):
    verdict = audited(*data.draw(st.lists(near_schemes(ring, 2), min_size=1, max_size=2)), **ring)
    assert not verdict.valid or verdict.proof.rule == "kronecker product"


def test_the_multiples_must_cancel():
    assert audited(NEGATED, NEGATED).objective == 49
    assert audited(NEGATED, STRASSEN).status == "invalid"


def test_a_fault_away_from_the_corner_is_lifted():
    broken = naive(2, 1, 2)[:-1]
    assert audited(STRASSEN, broken, naive(1, 2, 3)).status == "invalid"
    assert audited(scaled(broken, -1, 1, 1), NEGATED).status == "invalid"


def test_fractions_in_the_factors_may_cancel():
    halved, doubled = scaled(STRASSEN, Fraction(1, 2), 1, 1), scaled(STRASSEN, 2, 1, 1)
    assert audited(halved, doubled).objective == 49
    assert audited(halved, STRASSEN).code == "not-integer"


def test_a_huge_power_is_decided():
    side = 2**200
    assert check(kronecker(*[NEGATED] * 200), MatMul(side, side, side)).objective == 7**200
    verdict = check(kronecker(STRASSEN[:-1], *[STRASSEN] * 199), MatMul(side, side, side))
    assert verdict.code == "coefficient"
    assert check(kronecker(*[STRASSEN] * 200), MatMul(side, side, 2)).code == "wrong-shape"


def test_flat_triples_get_their_shape_from_their_lengths():
    flat = [[[x for row in matrix for x in row] for matrix in triple] for triple in naive(2, 3, 1)]
    assert audited(flat, kronecker(STRASSEN, naive(1, 1, 2))).objective == 6 * 7 * 2
