"""The greatest value of a polynomial on an interval or on the unit circle, as an exact real."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from itertools import groupby

from certlang.algebra import roots
from certlang.algebra.convolution import polynomial_product
from certlang.algebra.elementary import sqrt
from certlang.algebra.exact import multiply_add, without_denominators
from certlang.algebra.intervals import Ball, Precision, scaled
from certlang.algebra.library import flint
from certlang.algebra.reals import Real
from certlang.algebra.roots import Polynomial, Stretch
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import power_steps
from certlang.values.types import Value

_WHAT = "finding the maximum of a polynomial"
_SAMPLES_PER_DEGREE = 8
_HALVINGS = 6  # of the cells that are left, before their roots are isolated, which costs far more
_PRUNING_BITS = 32


def interval_maximum(coefficients: Sequence[int | Fraction], low: Value, high: Value) -> Value:
    """The ends are rational, and low <= high."""
    numerators, denominator = without_denominators(coefficients)
    (start, stop), unit = without_denominators([low, high])
    degree = max(len(numerators) - 1, 0)
    charge(power_steps(degree * unit.bit_length()), _WHAT)
    p = roots.composed(flint().fmpz_poly(numerators), start, stop - start, unit, degree)
    return _maximum(p, multiply_add(denominator, unit**degree, 0))


def circle_maximum(coefficients: Sequence[int | Fraction]) -> Value:
    """At z = exp(it), |p|^2 is r_0 + 2 sum r_k cos(kt), where r is the autocorrelation.

    That is a polynomial in x = (1 + cos t) / 2, found by Clenshaw's recurrence.
    """
    numerators, denominator = without_denominators(coefficients)
    count = len(numerators)
    correlations = polynomial_product(numerators, numerators[::-1])[count - 1 :] or [0]
    size = 3 * count + correlations[0].bit_length()
    charge(count * (3000 + count * (60 + size // 20)), _WHAT)
    reserve(count * size, _WHAT)
    cosine = flint().fmpz_poly([-1, 2])
    last = before = flint().fmpz_poly([])
    for r in correlations[:0:-1]:
        last, before = 2 * r + 2 * cosine * last - before, last
    square = correlations[0] + cosine * last - before
    return sqrt(_maximum(square, multiply_add(denominator, denominator, 0)))


def _maximum(p: Polynomial, denominator: int) -> Value:
    if p.degree() < 2:
        return multiply_add(int(max(p(0), p(1))), Fraction(1, denominator), 0)
    found = Maximum(p, denominator)
    found.narrow(_PRUNING_BITS)
    if found.stretches:
        return Real("maximum", detail=found, nature="algebraic").settled()
    return multiply_add(int(found.best.p), Fraction(1, int(found.best.q) * denominator), 0)


class Maximum:
    """The greatest value of p / denominator on 0..1, for an integer polynomial p.

    It is `best`, a value that p takes, or else is taken at the one root of p' in some stretch.
    """

    def __init__(self, p: Polynomial, denominator: int) -> None:
        self.p, self.denominator = p, denominator
        self.slope = roots.squarefree_part(p.derivative())
        self.spread, runs = self._promising_runs()
        self.best = max(roots.value_at(p, end) for run in runs for end in run)
        self.stretches = [s for run in runs for s in roots.isolated_roots(self.slope, run)]

    def __reduce__(self) -> tuple[Value, ...]:
        return _restored, (list(map(int, self.p.coeffs())), self.denominator)

    def _promising_runs(self) -> tuple[Value, list[Stretch]]:
        """A bound on R, and the parts of 0..1, ends included, where the maximum may lie.

        With x = sin(t/2)^2, p is a trigonometric polynomial of degree n in t. Its values span some
        R, so by Bernstein's inequality its second derivative is at most n^2 R / 2. The m + 1
        samples are at most 4/m apart in t, so one comes within R n^2 / m^2 of each extreme.
        """
        n = self.p.degree()
        m = 1 << (_SAMPLES_PER_DEGREE * n).bit_length()
        shift = 2 * n + 32  # R is over 4^-n
        values = self._sampled(range(m + 1), m, shift)
        seen = max(values.values()) + 2 - min(values.values())
        spread = seen * m * m // (m * m - 2 * n * n) + 1
        cells: Iterable[int] = range(m)
        for halvings_left in reversed(range(_HALVINGS + 1)):
            least = max(values.values()) - spread * n * n // (m * m) - 3
            cells = [j for j in cells if max(values[j], values[j + 1]) >= least]
            if halvings_left:
                m, cells = 2 * m, [2 * j + i for j in cells for i in (0, 1)]
                values = self._sampled({j + i for j in cells for i in (0, 1)}, m, shift)
        runs = []
        for _, run in groupby(enumerate(cells), lambda pair: pair[1] - pair[0]):
            adjoining = [j for _, j in run]
            runs.append(Stretch(_sample(adjoining[0], m), _sample(adjoining[-1] + 1, m)))
        return flint().fmpq(spread, 1 << shift), runs

    def _sampled(self, places: Collection[int], m: int, shift: int) -> dict[int, int]:
        """For each sample, an integer that is at most 2 below the value times 2^shift."""
        precision = self.p.height_bits() + shift + 2 * len(self.p).bit_length() + 32
        charge(len(places) * (8000 + len(self.p) * (60 + precision // 20)), _WHAT)
        reserve(len(places) * (200 + precision // 7), _WHAT)
        with Precision(precision):
            p, points = flint().arb_poly(self.p), (_sample(j, m) for j in places)
            balls = (p(flint().arb(x.numerator) / x.denominator) for x in points)
            found = [scaled(ball, shift) for ball in balls]
        assert all(high - low <= 2 for low, high in found)
        return {j: low for j, (low, _) in zip(places, found, strict=True)}

    def narrow(self, precision: int) -> Value:
        """Drop the stretches that are beaten, and give an upper bound on p.

        By Markov's inequality |p''| <= 2 n^4 R / 3, so at a distance w from a root of p', the value
        differs by less than n^4 R w^2 from that at the root.
        """
        n = self.p.degree()
        bits = math.ceil(precision / 2) + 2 * n.bit_length()
        error = self.spread * n**4 / (1 << 2 * bits)
        narrowed = [roots.narrowed(self.slope, stretch, bits) for stretch in self.stretches]
        values = [roots.value_at(self.p, stretch.low) for stretch in narrowed]
        self.best = max([self.best, *values])
        self.stretches = [
            stretch
            for stretch, value in zip(narrowed, values, strict=True)
            if stretch.low < stretch.high and value + error > self.best
        ]
        return self.best + error

    def ball(self, precision: int) -> Ball:
        upper, arb = self.narrow(precision), flint().arb
        return arb(self.best).union(arb(upper)) / self.denominator

    def heights(self) -> tuple[int, int, int]:
        """For the separation bound: the bits of the two heights, and the degree.

        If c leads p', then c times a root of p' is an algebraic integer, whose conjugates are at
        most twice the largest coefficient of p', by Cauchy's bound.
        """
        n, size = self.p.degree(), self.p.derivative().height_bits()
        top = n * (size + 1) + self.p.height_bits() + (n + 1).bit_length()
        return top, n * size + self.denominator.bit_length(), self.slope.degree()


def _sample(j: int, m: int) -> Fraction:
    """Point j of 0..m. The points crowd towards the ends of 0..1, as Chebyshev's do."""
    return Fraction(2 * j * j if 2 * j <= m else m * m - 2 * (m - j) ** 2, m * m)


def _restored(coefficients: list[int], denominator: int) -> Maximum:
    return Maximum(flint().fmpz_poly(coefficients), denominator)
