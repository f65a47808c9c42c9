"""Constructions on the integers and the grid: equations, corners, colourings and sequences."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from certlang.algebra.primes import is_prime
from certlang.records.products import best_counts
from certlang.records.store import Piece, needs, records
from certlang.runtime.budget import charge

_LARGEST_FILL = 300_000
_LARGEST_LISTED_GRID = 400
_GREEDY = "A greedy scan in increasing order."

_TEMPLATE_CREDIT = (
    "The templates that add one colour (Schur 1916), two (Bengone et al. 2026) and three "
    "(Rowley 2021; Ageron et al. 2022)."
)
# By the number of colours that each adds: its width, and the rest of its arguments.
_TEMPLATES = {
    1: (3, "[-1, 0], [[1]]"),
    2: (10, "[-7, -6, -1, 0, 1], [[2, 5, 8], [6, 7]], head=[0, 1]"),
    3: (
        33,
        "[-26, -25, -16, -15, -14, -12, -11, -10, -1, 0], [\n"
        "    [1, 6, 9, 13, 16, 20, 24, 27, 31], [2, 5, 14, 15, 25, 26], "
        "[3, 4, 10, 11, 12, 28, 29, 30],\n]",
    ),
}


def lineq(problem: Any) -> Iterator[Piece]:
    a, b, n = problem.a, problem.b, problem.n
    fill = "greedy(1..n, start={})" if n <= _LARGEST_FILL else "{}"
    for modulus, digits in _digit_sets(a, b):
        places = _places(modulus, n)
        core = f"numerals({set(digits)}^{places}, {modulus}, offset=1) & 1..n"
        yield Piece(fill.format(core), None, "Ruzsa's digit method (1993).")
    for record in records("lineq"):
        if {record.problem.a, record.problem.b} == {a, b} and record.problem.n <= _LARGEST_FILL:
            piece = record.piece()
            kept = f"{{x for x in {piece.expression} if x <= n}}"
            yield Piece(fill.format(kept), None, "A set for another range.", needs(piece))
    yield Piece("greedy(1..n)", None, _GREEDY) if n <= _LARGEST_FILL else Piece("{1}", 1)


def _places(base: int, count: int) -> int:
    """The fewest digits that give so many numerals."""
    return next(places for places in itertools.count(1) if base**places >= count)


def _digit_sets(a: int, b: int) -> list[tuple[int, list[int]]]:
    """The densest few of the greedy sets of residues that have no solution, with their moduli."""
    charge(400_000_000, "choosing the digits")
    found = []
    for modulus in {*range(2, 64), abs(a) + abs(b) + 1}:
        digits = [0]
        for new in range(1, min(modulus, 64)):
            trial = [*digits, new]
            triples = (
                t for u in trial for v in digits for t in ((new, u, v), (u, new, v), (u, v, new))
            )
            if all((a * x + b * y - (a + b) * z) % modulus for x, y, z in triples):
                digits = trial
        found.append((modulus, digits))
    return sorted(found, key=lambda pair: -math.log(len(pair[1])) / math.log(pair[0]))[:3]


def corners(problem: Any) -> Iterator[Piece]:
    n = problem.n
    places = _places(3, 2 * n)
    about = "Erdős and Turán's numbers with no ternary digit 2 (1936), as diagonals of the grid."
    for length in {places, max(places - 1, 1)}:
        for centre in (f"3^{length} // 4", f"3^{length} // 12"):
            digits = f"numerals({{0, 1}}^{length}, 3, offset=-({centre}))"
            yield Piece(f"diagonals({digits}, n)", None, about)
    nearest = sorted(records("corners"), key=lambda record: abs(record.problem.n - n))[:2]
    for piece in (record.piece() for record in nearest if n <= _LARGEST_LISTED_GRID):
        kept = f"{{(x, y) for x, y in {piece.expression} if x < n and y < n}}"
        filled = f"greedy((0..n - 1)^2, start={kept})"
        yield Piece(filled, None, "A set for another grid, cut and filled.", needs(piece))


def schur(problem: Any) -> Iterator[Piece]:
    k = problem.k
    starts = [(1, Piece("[0]", 1))]
    starts += [(r.problem.k, r.piece()) for r in records("schur") if r.problem.k < k]
    added = list(_TEMPLATES)
    gains = [(colours, math.log(_TEMPLATES[colours][0])) for colours in added]

    def extended(start: tuple[int, Piece]) -> tuple[float, Piece]:
        colours, piece = start
        counts = best_counts(gains, k - colours)
        expression, definitions = piece.expression, needs(piece)
        for index, times in sorted(counts.items()):
            width, rest = _TEMPLATES[added[index]]
            name = f"add_{added[index]}"
            definitions += (f"{name}(base) = template(base, {width}, {rest})",)
            repeated = f"reduce(lambda base, _: {name}(base), range({times}), {expression})"
            expression = repeated if times > 1 else f"{name}({expression})"
        length = math.log(piece.value + 0.25) + sum(gains[i][1] * n for i, n in counts.items())
        return length, Piece(expression, None, _TEMPLATE_CREDIT, definitions)

    yield max(map(extended, starts), key=lambda pair: pair[0])[1]


def labs(problem: Any) -> Iterator[Piece]:
    """Floats only choose among the sequences here. The check finds the exact value."""
    length = problem.N
    tries = max(3, min(4000, 4_000_000 // length))
    charge(200 * tries * length, "choosing a Legendre sequence")
    # The best limit is at length = 1.057 p, rotated by 0.221 p (Jedwab, Katz and Schmidt 2013).
    ideal, reach = int(length / 1.057), min(length + 3, 300)
    near = sorted(range(max(ideal - reach, 3), ideal + reach), key=lambda p: abs(p - ideal))
    primes = [p for p in near if is_prime(p)][: max(1, min(20, tries // 100))]
    best = (math.inf, 0, 0)
    for p in primes:
        symbols = np.full(p, -1.0)
        symbols[np.arange(p) ** 2 % p] = 1
        count = min(p, tries // len(primes))
        shifts = (int(0.221 * p) - count // 2 + np.arange(count)) % p
        spectra = np.fft.rfft(symbols[(shifts[:, None] + np.arange(length)) % p], 2 * length)
        energies = (np.fft.irfft(np.abs(spectra) ** 2)[:, 1:length] ** 2).sum(axis=1)
        best = min(best, (round(energies.min()), p, int(shifts[energies.round().argmin()])))
    about = "A Legendre sequence, rotated (Turyn) and cut or run on past its period."
    yield Piece(f"legendre({best[1]}, N, shift={best[2]})", None, about)
    for record in records("labs"):
        if 0 < record.problem.N - length < 10:
            piece = record.piece()
            yield Piece(f"{piece.expression}[:N]", None, "A longer one, trimmed.", needs(piece))
