from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certlang.api import check
from certlang.families.labs import Labs, energy
from certlang.runtime.errors import Malformed


@given(st.lists(st.sampled_from([1, -1]), min_size=2, max_size=140))
def test_every_spelling_has_the_merit_factor_of_the_definition(signs):
    n = len(signs)
    sums = [sum(signs[i] * signs[i + lag] for i in range(n - lag)) for lag in range(1, n)]
    bits = [(1 - sign) // 2 for sign in signs]
    word = "".join(map(str, bits))
    for answer in (
        signs,
        bits,
        tuple(signs),
        np.array(signs, float),
        list(map(bool, bits)),
        [word],
    ):
        assert check(answer, Labs(n)).objective == Fraction(n * n, 2 * sum(c * c for c in sums))
    assert Labs(n).coerce("".join("+-"[bit] for bit in bits)).array.tolist() == signs


@given(st.integers(0, 10**6), st.sampled_from([499, 500, 512, 513, 1023, 1025]))
def test_long_sequences_have_the_energy_of_the_definition(seed, n):
    signs = np.random.default_rng(seed).choice([1, -1], n)
    assert energy(signs) == sum(int(signs[lag:] @ signs[:-lag]) ** 2 for lag in range(1, n))


def test_the_largest_sums_are_exact():
    n = 500_000
    assert energy(np.ones(n, np.int64)) == (n - 1) * n * (2 * n - 1) // 6


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ([1, 0, -1, 1], "bad-symbol"),
        ([1, 2, 1, 1], "bad-symbol"),
        ([1, 0.5, 1, 1], "bad-symbol"),
        ([1, -1, 1], "wrong-length"),
        ([], "wrong-length"),
        ([[1, 1], [1, -1]], "wrong-shape"),
        ({1, -1}, "wrong-type"),
    ],
)
def test_anything_else_is_malformed(answer, code):
    assert check(answer, Labs(4)).code == code


def test_one_sign_has_no_merit_factor():
    with pytest.raises(Malformed, match="infinite"):
        Labs(1)
