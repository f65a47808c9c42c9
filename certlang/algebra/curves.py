"""Finds elliptic curves of known order modulo a prime, by complex multiplication. Untrusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from math import gcd, isqrt
from random import Random

import mpmath
from sympy import ZZ
from sympy.polys.galoistools import gf_gcd, gf_pow_mod, gf_sub_ground, gf_trunc

from certlang.algebra.intervals import MPMATH_LOCK
from certlang.algebra.primes import jacobi
from certlang.runtime.budget import charge
from certlang.runtime.costs import modpow_steps
from certlang.runtime.memo import remembered

Forms = tuple[tuple[int, int], ...]  # a and b of each reduced form ax^2 + bxy + cy^2

_WHAT = "proving that a number is prime"
_LARGEST_DISCRIMINANT = 8000


def curves_of_known_order(
    n: int, random: Random
) -> Iterator[tuple[int, Callable[[], tuple[int, int]]]]:
    """An order, and a way to draw a and b such that y^2 = x^3 + ax + b often has a twist of it."""

    def curve(d: int, invariant: Callable[[], int]) -> tuple[int, int]:
        if d <= 4:
            return (0, random.randrange(1, n)) if d == 3 else (random.randrange(1, n), 0)
        k = invariant() * pow(1728 - invariant(), -1, n)
        return 3 * k % n, 2 * k % n

    for d, forms in _discriminants():
        if jacobi(-d, n) != 1 or not (solution := _cornacchia(d, n)):
            continue
        u, v = solution
        traces = {3: [u, (u + 3 * v) // 2, (u - 3 * v) // 2], 4: [u, 2 * v]}.get(d, [u])
        draw = partial(curve, d, cache(partial(_invariant, d, forms, n, random)))
        for trace in traces:
            yield from ((n + 1 - trace, draw), (n + 1 + trace, draw))


@remembered(_WHAT)
def _discriminants() -> list[tuple[int, Forms]]:
    """Each fundamental discriminant -d with its forms, those of few forms first."""
    charge(10**8, _WHAT)
    forms: dict[int, list[tuple[int, int]]] = {}
    others = set()
    for a in range(1, isqrt(_LARGEST_DISCRIMINANT // 3) + 1):
        for b in range(1 - a, a + 1):
            for c in range(a + (b < 0), (_LARGEST_DISCRIMINANT + b * b) // (4 * a) + 1):
                forms.setdefault(4 * a * c - b * b, []).append((a, b))
                if gcd(a, b, c) > 1:
                    others.add(4 * a * c - b * b)
    return [
        (d, tuple(forms[d]))
        for d in sorted(forms.keys() - others, key=lambda d: (len(forms[d]), d))
    ]


def _cornacchia(d: int, n: int) -> tuple[int, int] | None:
    """u and v with u^2 + d v^2 = 4n."""
    root = _square_root(-d % n, n)
    larger, u, limit = 2 * n, root if (root + d) % 2 == 0 else n - root, isqrt(4 * n)
    while u > limit:
        larger, u = u, larger % u
    v = isqrt((4 * n - u * u) // d)
    return (u, v) if u * u + d * v * v == 4 * n else None


def _square_root(square: int, n: int) -> int:
    """By Cipolla's method, unless one power will do."""
    steps = modpow_steps(n.bit_length(), n.bit_length())
    charge(steps if n % 4 == 3 else 5 * steps, _WHAT)
    if n % 4 == 3:
        return pow(square, (n + 1) // 4, n)
    t = next(t for t in range(n) if jacobi(t * t - square, n) == -1)
    x, y, w = 1, 0, t * t - square
    for bit in bin((n + 1) // 2)[2:]:
        x, y = (x * x + y * y % n * w) % n, 2 * x * y % n
        if bit == "1":
            x, y = (x * t + y * w) % n, (x + y * t) % n
    return x


def _invariant(d: int, forms: Forms, n: int, random: Random) -> int:
    """A root of the class polynomial modulo n, by the splitting of Cantor and Zassenhaus."""
    polynomial = gf_trunc(_class_polynomial(d, forms), n)
    while (length := len(polynomial)) > 2:
        charge(length * n.bit_length() * (5000 + length * modpow_steps(1, n.bit_length())), _WHAT)
        half = gf_pow_mod([1, random.randrange(n)], n // 2, polynomial, n, ZZ)
        part = gf_gcd(gf_sub_ground(half, 1, n, ZZ), polynomial, n, ZZ)
        polynomial = part if len(part) > 1 else polynomial
    return -int(polynomial[1]) % n


@remembered(_WHAT)
def _class_polynomial(d: int, forms: Forms) -> list[int]:
    """Hilbert's, leading term first. Its roots are Klein's j at the forms."""
    charge(3 * 10**6 * (len(forms) + 1), _WHAT)
    with MPMATH_LOCK:
        context = mpmath.MPContext()
        context.prec = 100 + sum(5 * isqrt(d) // a + 12 for a, _ in forms)
        coefficients = [1]
        for a, b in forms:
            j = 1728 * context.kleinj((context.sqrt(-d) - b) / (2 * a))
            pairs = zip([*coefficients, 0], [0, *coefficients], strict=True)
            coefficients = [x - j * y for x, y in pairs]
        return [int(context.nint(x.real)) for x in coefficients]
