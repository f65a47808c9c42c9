from math import prod
from random import Random

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.algebra import primality, primes
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Undecided

seeded = settings(max_examples=100, derandomize=True, deadline=None)
PSEUDOPRIMES = [2047, 1373653, 3215031751, 341550071728321, 318665857834031151167461]


def test_small_primes():
    assert [n for n in range(-3, 6000) if primes.is_prime(n)] == list(sympy.primerange(6000))


@pytest.mark.parametrize("n", [*PSEUDOPRIMES, primes.CERTAIN_BELOW, 2**257 - 1, 2**128 + 1])
def test_a_pseudoprime_is_composite(n):
    assert not primes.is_prime(n)


@pytest.mark.parametrize("n", [2**521 - 1, 3 * 2**189 + 1, 10**30 + 57, 10**50 + 151])
def test_a_large_prime_is_proved(n):
    assert primes.is_prime(n)


def test_the_proof_itself_fails_on_a_composite():
    assert primality._smaller_premise(primes.CERTAIN_BELOW, Random(1)) is None


@seeded
@given(st.lists(st.integers(1, 10**8), max_size=3), st.integers(1, 3))
def test_factors(parts, exponent):
    n = prod(parts) ** exponent
    found = primes.factor(n)
    assert prod(p**e for p, e in found.items()) == n and all(map(sympy.isprime, found))
    assert list(found) == sorted(found)
    assert primes.prime_power(n) == (next(iter(found.items())) if len(found) == 1 else None)


@pytest.mark.parametrize("digits", [(10, 10), (11, 12, 12), (13, 40)])
def test_curves_find_factors_that_rho_would_not_within_the_budget(digits):
    random = Random(1)
    parts = [int(sympy.nextprime(random.randrange(10 ** (d - 1), 10**d))) for d in digits]
    with Budget(1):
        assert primes.factor(prod(parts)) == dict.fromkeys(parts, 1)


def test_a_hard_number_uses_up_the_budget():
    with Budget(0.05), pytest.raises(Undecided):
        primes.factor((2**89 - 1) * (2**107 - 1))


@seeded
@given(st.integers(0, 10**80), st.integers(1, 300))
def test_roots(n, k):
    assert (root := primes.integer_root(n, k)) ** k <= n < (root + 1) ** k


@seeded
@given(st.integers(), st.integers(0, 10**12))
def test_jacobi(a, half):
    assert primes.jacobi(a, 2 * half + 1) == sympy.jacobi_symbol(a, 2 * half + 1)
