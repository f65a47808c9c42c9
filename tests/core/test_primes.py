from math import prod
from random import Random

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.algebra import primes
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Undecided

seeded = settings(max_examples=100, derandomize=True, deadline=None)
PSEUDOPRIMES = [2047, 1373653, 3215031751, 341550071728321, 318665857834031151167461]


def test_small_primes():
    assert [n for n in range(-3, 6000) if primes.is_prime(n)] == list(sympy.primerange(6000))


@pytest.mark.parametrize("n", [*PSEUDOPRIMES, 3317044064679887385961981, 2**257 - 1, 2**128 + 1])
def test_a_pseudoprime_is_composite(n):
    assert not primes.is_prime(n)


@pytest.mark.parametrize("n", [2**521 - 1, 3 * 2**189 + 1, 10**30 + 57, 10**50 + 151])
def test_a_large_prime_is_proved(n):
    assert primes.is_prime(n)


def test_primes_on_both_sides_of_the_sieve():
    near = range(2**24 - 300, 2**24 + 300)
    for n in [*near, 4093**2, 4099**2, 4093 * 4099, 2 * 4099, 6 * 4099**3]:
        assert primes.is_prime(n) == sympy.isprime(n) and primes.factor(n) == sympy.factorint(n)


def test_a_proof_that_the_budget_cannot_pay_for_is_not_started():
    with Budget(1), pytest.raises(Undecided, match="proving"):
        primes.is_prime(10**400 + 69)


@seeded
@given(st.lists(st.integers(1, 10**8), max_size=3), st.integers(1, 3))
def test_factors(parts, exponent):
    n = prod(parts) ** exponent
    found = primes.factor(n)
    assert prod(p**e for p, e in found.items()) == n and all(map(sympy.isprime, found))
    assert list(found) == sorted(found)
    assert primes.prime_power(n) == (next(iter(found.items())) if len(found) == 1 else None)


@pytest.mark.parametrize("digits", [(10, 10), (11, 12, 12), (13, 40), (20, 20)])
def test_factors_of_middling_size_are_found_quickly(digits):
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
