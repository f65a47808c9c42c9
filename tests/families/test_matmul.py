from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scheme_oracle import (
    RINGS,
    STRASSEN,
    check_witness,
    is_correct,
    naive,
    near_schemes,
    scaled,
    shape_of,
)

from certlang.algebra.fields import field
from certlang.api import check
from certlang.families.matmul import MatMul
from certlang.runtime.errors import Malformed


@pytest.mark.parametrize("ring", RINGS, ids=str)
@given(st.data())
def test_the_kernel_agrees_with_the_definition(ring, data):
    scheme = data.draw(near_schemes(ring))
    problem, over = MatMul(*shape_of(scheme), **ring), ring.get("over")
    verdict = check(scheme, problem)
    assert verdict.valid == is_correct(scheme, over)
    if not verdict.valid:
        check_witness(verdict.witness, scheme, over)
    flat = [triple for part in problem.listing(verdict.form) for triple in part]
    again = check(flat, problem)
    assert (again.objective, again.witness) == (verdict.objective, verdict.witness)


@pytest.mark.parametrize("size", [2**12, 2**24, 2**27, 2**53, 2**62, 2**64])
def test_large_terms_cancel_exactly(size):
    problem = MatMul(1, 1, 1)
    assert check([[[size + 1], [1], [1]], [[size], [1], [-1]]], problem).objective == 2
    assert check([[[1], [1], [1]], [[size], [size], [1]]], problem).witness["found"] == 1 + size**2
    off_by_one = [[[size + 1], [size - 1], [1]], [[size], [size], [-1]], [[1], [1], [1]]]
    assert check(off_by_one, problem).witness["found"] == 0


def test_signs_matter_except_modulo_two():
    unsigned = np.abs(STRASSEN)
    assert check(unsigned, MatMul(2, 2, 2, over=field(2))).objective == 7
    assert check(unsigned, MatMul(2, 2, 2)).code == "coefficient"


def test_repeats_in_a_list_count():
    zero = [[0] * 4] * 3
    assert check([*STRASSEN, zero, zero], MatMul(2, 2, 2)).objective == 9


def test_a_transposed_result_is_named():
    scheme = [[u, v, np.transpose(w).tolist()] for u, v, w in naive(2, 2, 3)]
    assert "not transposed" in check(scheme, MatMul(2, 2, 3)).hint


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ([], "empty"),
        (7, "wrong-type"),
        ([[[1], [1]]], "wrong-shape"),
        ([[[1], [1], [1, 0]]], "wrong-shape"),
        ([[[1], [1], [1]], [[1], [1], []]], "wrong-shape"),
        ([[[], [], []]], "wrong-shape"),
        (scaled(naive(1, 1, 1), Fraction(1, 2), 2, 1), "not-integer"),
        (scaled(naive(1, 1, 1), field(3).element(1), 1, 1), "wrong-type"),
        ([[[float("inf")], [1], [1]]], "not-finite"),
    ],
)
def test_a_wrong_shape_is_malformed(answer, code):
    assert check(answer, MatMul(1, 1, 1)).code == code


@pytest.mark.parametrize(
    "options", [{"over": 2}, {"rational": 1}, {"over": field(2), "rational": True}]
)
def test_the_options_have_a_domain(options):
    with pytest.raises(Malformed):
        MatMul(2, 2, 2, **options)


@pytest.mark.parametrize(("weight", "status"), [(1, "valid"), (2, "invalid")])
def test_small_coefficients_over_a_prime_past_64_bits(weight, status):
    problem = "matmul(n=1, m=1, p=1, over=GF(2^89 - 1))"
    assert check([([1], [1], [weight])], problem).status == status
