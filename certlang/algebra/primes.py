"""Primes and factors, charged as they go. An answer is proved, or there is none."""

from __future__ import annotations

from functools import cache
from itertools import compress, count
from math import gcd, isqrt, prod

from certlang.runtime.budget import charge
from certlang.runtime.costs import divide_steps, gcd_steps, modpow_steps, power_steps

# Below each bound, so many first primes are a complete set of Miller-Rabin bases
# (Jaeschke 1993; Sorenson and Webster 2017).
_BASES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
CERTAIN_BELOW = 3317044064679887385961981
_BASES_NEEDED = ((1373653, 2), (3215031751, 4), (341550071728321, 7), (CERTAIN_BELOW, 13))
_PRIMORIAL = prod(_BASES)
_TRIAL_LIMIT = 1 << 12
_RHO_BATCH = 128
_MOST_RHO_BATCHES = 128  # beyond factors of about nine digits, curves are quicker


@cache
def small_primes() -> tuple[int, ...]:
    sieve = bytearray([0, 0] + [1] * (_TRIAL_LIMIT - 2))
    for p in range(2, isqrt(_TRIAL_LIMIT) + 1):
        sieve[p * p :: p] = bytes(len(sieve[p * p :: p]))
    return tuple(compress(count(), sieve))


def is_prime(n: int) -> bool:
    if not is_probable_prime(n):
        return False
    if n < CERTAIN_BELOW:
        return True
    from certlang.algebra.primality import prove_prime

    return prove_prime(n)


def is_probable_prime(n: int) -> bool:
    """False is always right, and True is right below `CERTAIN_BELOW`."""
    if n <= _BASES[-1]:
        return n in _BASES
    size = n.bit_length()
    charge(300 + divide_steps(size, 60), "testing for a prime")
    if gcd(n, _PRIMORIAL) > 1:
        return False
    needed = next((k for bound, k in _BASES_NEEDED if n < bound), 3)
    return not any(is_witness(base, n) for base in _BASES[:needed])


def is_witness(base: int, n: int) -> bool:
    """Whether the test of Miller and Rabin with this base proves an odd n composite."""
    charge(1000 + modpow_steps(n.bit_length(), n.bit_length()), "testing for a prime")
    twos, odd = remove_factor(n - 1, 2)
    x = pow(base, odd, n)
    if x == 1:
        return False
    for _ in range(twos):
        if x == n - 1:
            return False
        x = x * x % n
    return True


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
    trials = min(len(small_primes()), 1 << min(n.bit_length() // 2, 20))
    charge(500 + trials * divide_steps(n.bit_length(), 12), "factoring")
    for p in small_primes():
        if p * p > n:
            return (found | {n: 1} if n > 1 else found), 1
        if n % p == 0:
            found[p], n = remove_factor(n, p)
    return found, n


def factor(n: int) -> dict[int, int]:
    """The exponent of each prime in a positive n, in order of the primes."""
    found, rest = small_factors(n)
    while rest > 1:
        p = rest
        while not is_prime(p):
            p = proper_divisor(p)
        found[p], rest = remove_factor(rest, p)
    return dict(sorted(found.items()))


def proper_divisor(n: int) -> int:
    """A divisor of a composite n that has no small factor, by Brent's form of Pollard's rho."""
    root = _least_root(n)
    if root != n:
        return root
    size = n.bit_length()
    steps = modpow_steps(_RHO_BATCH * 5 // 2, size) + gcd_steps(size, size)
    for shift in count(1):
        x, divisor, batches = 2, 1, 1
        while divisor == 1:
            if batches > _MOST_RHO_BATCHES:
                from certlang.algebra.ecm import curve_divisor

                return curve_divisor(n)
            anchor = x
            for _ in range(batches):
                charge(steps, "factoring")
                start, differences = x, 1
                for _ in range(_RHO_BATCH):
                    x = (x * x + shift) % n
                    differences = differences * (x - anchor) % n
                if (divisor := gcd(differences, n)) > 1:
                    break
            batches *= 2
        if divisor == n:  # all factors fell in one batch: go through it singly
            charge(_RHO_BATCH * gcd_steps(size, size), "factoring")
            x = (start * start + shift) % n
            while (divisor := gcd(x - anchor, n)) == 1:
                x = (x * x + shift) % n
        if divisor < n:
            break
    return min(divisor, n // divisor)


def integer_root(n: int, k: int) -> int:
    """The k-th root of n >= 0, rounded down."""
    size = n.bit_length()
    if k >= size:
        return min(n, 1)
    steps = 300 + power_steps(size) + divide_steps(size, size - size // k)
    charge(steps, "taking a root")
    if k == 2:
        return isqrt(n)
    shift = size // k // 2
    root = (integer_root(n >> shift * k, k) + 1) << shift if shift else 4
    while (lower := ((k - 1) * root + n // root ** (k - 1)) // k) < root:
        charge(steps, "taking a root")
        root = lower
    return root


def _least_root(n: int) -> int:
    """The least number of which n, which has no small factor, is a power."""
    for k in small_primes():
        if k * (_TRIAL_LIMIT.bit_length() - 1) > n.bit_length():
            break
        if (root := integer_root(n, k)) ** k == n:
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
    charge(divide_steps(a.bit_length(), size) + size * (100 + size // 20), "a Jacobi symbol")
    a, sign = a % n, 1
    while a:
        twos, a = remove_factor(a, 2)
        if twos % 2 and n & 7 in (3, 5):
            sign = -sign
        if a & n & 2:
            sign = -sign
        a, n = n % a, a
    return sign if n == 1 else 0
