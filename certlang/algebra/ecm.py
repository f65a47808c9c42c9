"""Lenstra's elliptic curve method (1987), on Montgomery's curves with Suyama's parameters.

A point is (X : Z), without its y. Modulo a prime of n the multiples of a point reach the identity,
where Z is 0, far sooner than modulo n. What is found is a gcd with n, so it needs no trust.
"""

from __future__ import annotations

from itertools import count
from math import gcd, lcm

from certlang.runtime.budget import charge
from certlang.runtime.costs import modpow_steps

Point = tuple[int, int]

_STRIDE = 2 * 3 * 5 * 7 * 11
_FIRST_BOUND = 600
_BOUND_GROWTH = 100
_SECOND_STAGE = 80  # it reaches one more prime, up to this many times the bound


def curve_divisor(n: int) -> int:
    """A proper divisor of a composite n that is no perfect power and has no small factor."""
    multiplier, reached = 1, 0
    for sigma in count(6):
        bound = max(_FIRST_BOUND, reached + _BOUND_GROWTH)
        charge(modpow_steps(26 * bound + 6000, n.bit_length()) + 8000 * bound, "factoring")
        multiplier, reached = lcm(multiplier, *range(reached + 1, bound + 1)), bound
        try:
            divisor = _try_curve(n, sigma, multiplier, bound)
        except _NoInverse as found:
            divisor = found.args[0]
        if 1 < divisor < n:
            break
    return divisor


class _NoInverse(Exception):
    """Carries the factor that a divisor shares with n."""


def _quotient(top: int, bottom: int, n: int) -> int:
    try:
        return top * pow(bottom, -1, n) % n
    except ValueError:
        raise _NoInverse(gcd(bottom, n)) from None


def _try_curve(n: int, sigma: int, multiplier: int, bound: int) -> int:
    u, v = sigma**2 - 5, 4 * sigma
    shape = _quotient((v - u) ** 3 * (3 * u + v), 16 * u**3 * v, n)

    def added(p: Point, q: Point, difference: Point) -> Point:
        s, t = (p[0] - p[1]) * (q[0] + q[1]) % n, (p[0] + p[1]) * (q[0] - q[1]) % n
        return difference[1] * (s + t) ** 2 % n, difference[0] * (s - t) ** 2 % n

    def doubled(p: Point) -> Point:
        s, t = (p[0] + p[1]) ** 2 % n, (p[0] - p[1]) ** 2 % n
        return s * t % n, (s - t) * (t + shape * (s - t)) % n

    def multiple(p: Point, times: int) -> Point:
        low, high = p, doubled(p)
        for bit in bin(times)[3:]:
            middle = added(low, high, p)
            low, high = (middle, doubled(high)) if bit == "1" else (doubled(low), middle)
        return _quotient(*low, n), 1

    def progression(first: Point, second: Point, step: Point, length: int) -> list[Point]:
        points = [first, second]
        while len(points) < length:
            points.append(added(points[-1], step, points[-2]))
        return points

    point = multiple((u**3, v**3), multiplier)
    # A multiple i * stride + j or i * stride - j is the identity when the two parts have one x.
    odd = progression(point, multiple(point, 3), doubled(point), _STRIDE // 4)
    near = [_quotient(*p, n) for i, p in enumerate(odd) if gcd(2 * i + 1, _STRIDE) == 1]
    stride, product = multiple(point, _STRIDE), 1
    for p in progression(stride, doubled(stride), stride, _SECOND_STAGE * bound // _STRIDE):
        far = _quotient(*p, n)
        for x in near:
            product = product * (far - x) % n
    return gcd(product, n)
