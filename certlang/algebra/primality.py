"""Proves that a large likely prime is prime, after Pocklington, and Goldwasser and Kilian.

Take the units modulo n, or an elliptic curve. If an element has an order divisible by s modulo
each prime p of n, then s < p + 1 + 2 sqrt(p). So n is prime if s > (n^(1/4) + 1)^2. The curves are
found as by Atkin and Morain (1993), but nothing in the proof depends on how they were found.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import gcd, isqrt
from random import Random
from typing import Any

from certlang.algebra.primes import CERTAIN_BELOW, is_probable_prime, is_witness, small_factors
from certlang.runtime.budget import charge, off_the_clock
from certlang.runtime.costs import modpow_steps
from certlang.runtime.errors import Undecided
from certlang.values.text import show

Point = tuple[int, int] | None
IsKilled = Callable[[int], bool]
"""Whether an element to this power is the identity; if not, it is so modulo no prime of n."""

_WHAT = "proving that a number is prime"
_RANDOM_BASES = 12
_MOST_TRIES = 300


def prove_prime(n: int) -> bool:
    random = Random(n)
    if any(is_witness(random.randrange(2, n - 1), n) for _ in range(_RANDOM_BASES)):
        return False
    premise: int | None = n
    try:
        while premise is not None and premise >= CERTAIN_BELOW:
            premise = _smaller_premise(premise, random)
    except ValueError:  # an inverse is missing, so some premise was composite after all
        premise = None
    if premise is None:
        raise Undecided("unproved", f"{show(n)} is very likely prime, but no proof was found")
    return True


def _smaller_premise(n: int, random: Random) -> int | None:
    """A smaller likely prime such that, if it is prime, so is n."""
    bound = (isqrt(isqrt(n)) + 2) ** 2
    for order, draw in _groups(n, random):
        exponents, rest = small_factors(order)
        if order > bound * rest:
            primes = list(exponents)
        elif bound < rest < n and is_probable_prime(rest):
            primes = [rest]
        else:
            continue
        for _ in range(_MOST_TRIES):
            is_killed = draw()
            if is_killed(order) and not any(is_killed(order // q) for q in primes):
                return primes[-1]
    return None


def _groups(n: int, random: Random) -> Iterator[tuple[int, Callable[[], IsKilled]]]:
    """The order that each group has if n is prime, and a way to draw an element of it."""

    def point(curve: Callable[[], tuple[int, int]]) -> IsKilled:
        (a, b), x = curve(), random.randrange(n)
        d = (x**3 + a * x + b) % n  # this x has a point on the twist by d
        pow(6 * d * (4 * a**3 + 27 * b**2), -1, n)  # the curve must be smooth
        return lambda times: _multiple((d * x % n, d * d % n), times, a * d * d % n, n) is None

    yield n - 1, lambda: partial(_is_unit_killed, random.randrange(2, n), n)
    if n % 4 == 3:
        yield n + 1, partial(point, lambda: (1, 0))
    with off_the_clock():
        from certlang.algebra.curves import curves_of_known_order
    for order, curve in curves_of_known_order(n, random):
        yield order, partial(point, curve)


def _is_unit_killed(unit: int, n: int, exponent: int) -> bool:
    charge(modpow_steps(n.bit_length(), n.bit_length()), _WHAT)
    common = gcd(pow(unit, exponent, n) - 1, n)
    if 1 < common < n:
        raise ValueError
    return common == n


def _multiple(point: Point, times: int, a: int, n: int) -> Point:
    size = n.bit_length()
    charge(times.bit_length() * size * (130 + size // 8), _WHAT)
    total: Point = None
    for bit in bin(times)[2:]:
        total = _sum(total, total, a, n)
        if bit == "1":
            total = _sum(total, point, a, n)
    return total


def _sum(left: Any, right: Any, a: int, n: int) -> Point:
    """On y^2 = x^3 + ax + b. It is the sum modulo each prime of n, or else raises ValueError."""
    if left is None or right is None:
        return left or right
    (x, y), (u, v) = left, right
    if x == u and (y + v) % n == 0:
        return None
    rise, run = (3 * x * x + a, 2 * y) if left == right else (v - y, u - x)
    slope = rise * pow(run, -1, n) % n
    third = (slope * slope - x - u) % n
    return third, (slope * (x - third) - y) % n
