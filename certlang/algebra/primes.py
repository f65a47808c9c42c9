"""Primes and factors: by trial division while that settles it, and then by FLINT, with proof."""

from __future__ import annotations

import os
from functools import cache
from itertools import compress, count
from math import gcd, isqrt, prod

from certlang.algebra.library import flint, product_steps
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import divide_steps, gcd_steps

TRIAL_LIMIT = 1 << 12
_SIEVED = TRIAL_LIMIT**2  # a smaller number without a small factor is prime
_WORD_BITS = 64
_PRIMORIAL_BITS = 5900
_QUICK_ROOT_BITS = 2000


@cache
def small_primes() -> tuple[int, ...]:
    sieve = bytearray([0, 0] + [1] * (TRIAL_LIMIT - 2))
    for p in range(2, isqrt(TRIAL_LIMIT) + 1):
        sieve[p * p :: p] = bytes(len(sieve[p * p :: p]))
    return tuple(compress(count(), sieve))


@cache
def _primorial(bits: int = TRIAL_LIMIT.bit_length()) -> int:
    """The product of the small primes that have at most so many bits."""
    return prod(p for p in small_primes() if p.bit_length() <= bits)


def is_prime(n: int) -> bool:
    size = n.bit_length()
    charge(1500 if size < 25 else 4000, "testing for a prime")
    if n < _SIEVED:  # the primes in the product are below n, and reach its square root
        return n > 1 and (n < 4 or gcd(n, _primorial((size + 1) // 2)) == 1)
    if size > _WORD_BITS:
        charge(gcd_steps(size, _PRIMORIAL_BITS), "testing for a prime")
        if gcd(n, _primorial()) > 1:
            return False
        charge(300 * size + size**3 // 1000, "testing for a prime")
        if not flint().fmpz(n).is_probable_prime():
            return False
        _charge_proof(n)
    return bool(flint().fmpz(n).is_prime())


def _charge_proof(n: int) -> None:
    """FLINT tries to factor n - 1 and n + 1 by a table of primes, and then falls back on APR-CL."""
    size, what = n.bit_length(), "proving that a number is prime"
    reserve(size**3 // 150, what)
    is_quick = any(small_factors(m)[1] ** 2 < n // 4 for m in (n - 1, n + 1))
    charge(size**3 // 16 if is_quick else 3 * size**3 // 2 + size**4 // 1000, what)


def remove_factor(n: int, p: int) -> tuple[int, int]:
    """The exponent of p in n, which is not 0, and what is left of n."""
    if p == 2:
        twos = (n & -n).bit_length() - 1
        return twos, n >> twos
    charge(3 * divide_steps(n.bit_length(), p.bit_length()), "factoring")
    if n % p:
        return 0, n
    squares, rest = remove_factor(n // p, p * p)
    return (2 * squares + 1, rest) if rest % p else (2 * squares + 2, rest // p)


def small_factors(n: int) -> tuple[dict[int, int], int]:
    """The factors of a positive n that trial division finds, and the rest."""
    found: dict[int, int] = {}
    left = n  # has each small prime of n that is not yet found
    if n >= _SIEVED:
        charge(gcd_steps(n.bit_length(), _PRIMORIAL_BITS), "factoring")
        left = gcd(n, _primorial())
    trials = min(len(small_primes()), 1 << min(left.bit_length() // 2, 20))
    charge(500 + trials * divide_steps(left.bit_length(), 12), "factoring")
    for p in small_primes():
        if p * p > left:
            break
        if left % p == 0:
            found[p], n = remove_factor(n, p)
            left = gcd(left, n)
    if left > 1:
        found[left], n = remove_factor(n, left)
    return (found | {n: 1}, 1) if 1 < n < _SIEVED else (found, n)


def factor(n: int) -> dict[int, int]:
    """The exponent of each prime in a positive n, in order of the primes."""
    found, rest = small_factors(n)
    pending = [(rest, 1)] if rest > 1 else []
    while pending:
        part, times = pending.pop()
        if is_prime(part):
            found[part] = found.get(part, 0) + times
        else:
            pending += [(int(base), times * int(exponent)) for base, exponent in _split(part)]
    return dict(sorted(found.items()))


def _split(n: int) -> list[tuple[int, int]]:
    """A composite as a product of powers of smaller numbers.

    Elliptic curves look for ever larger factors, until the quadratic sieve would be cheaper.
    """
    number, size = flint().fmpz(n), n.bit_length()
    sieve_steps = 6000 << min(-(-size // 10), 100)
    # The sieve writes a file to /tmp, and aborts the process if it cannot.
    can_sieve = size <= _WORD_BITS or os.access("/tmp", os.W_OK)
    steps, factor_bits = 8 * (size + 400) ** 2, 24
    while not can_sieve or 4 * steps < sieve_steps:
        charge(steps + size**3 // 1000, "factoring")
        parts = number.factor_smooth(factor_bits, 0)
        if parts != [(number, 1)]:
            return parts
        steps, factor_bits = 5 * steps, factor_bits + 8
    charge(sieve_steps, "factoring")
    return number.factor()


def integer_root(n: int, k: int) -> int:
    """The k-th root of n >= 0, rounded down."""
    size = n.bit_length()
    if k >= size:
        return min(n, 1)
    charge(1000 + 4 * size + 4 * product_steps(size), "taking a root")
    return isqrt(n) if k == 2 and size < _QUICK_ROOT_BITS else int(flint().fmpz(n).root(k))


def _least_root(n: int) -> int:
    """The least number of which n, which has no small factor, is a power."""
    for k in range(2, n.bit_length() // (TRIAL_LIMIT.bit_length() - 1) + 1):
        if is_prime(k) and flint().fmpz(root := integer_root(n, k)) ** k == n:
            return _least_root(root)
    return n


def prime_power(n: int) -> tuple[int, int] | None:
    """The prime p and the exponent k with n = p^k, if there are such."""
    if n < 2:
        return None
    found, rest = small_factors(n)
    if found:
        return next(iter(found.items())) if rest == 1 and len(found) == 1 else None
    p = _least_root(n)
    return (p, remove_factor(n, p)[0]) if is_prime(p) else None


def jacobi(a: int, n: int) -> int:
    """The Jacobi symbol, for an odd positive n."""
    size = n.bit_length()
    charge(800 + divide_steps(a.bit_length(), size) + 30 * product_steps(size), "a Jacobi symbol")
    return int(flint().fmpz(a % n).jacobi(n))
