"""Constructions of progression-free sets, Shannon codes and trifferent codes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from certlang.algebra.primes import is_prime
from certlang.records.products import best_product
from certlang.records.store import Piece, records

_LARGEST_GREEDY = 20_000

# Trifferent inner codes: their length, the order of the outer field, and their rows.
_INNER_CODES = ((1, 3, "1"), (4, 9, "1011 0112"), (9, 27, "101012011 011000112 000111111"))


def progression_free(problem: Any) -> Iterator[Piece]:
    q, n = (3, problem.d) if problem.name == "capset" else (problem.q, problem.n)
    # Ternary digits 0 and 1 never carry, and below q / 2 no sum wraps around.
    places = 0
    while 3 ** (places + 1) - 1 < q:
        places += 1
    line = f"numerals({{0, 1}}^{places}, 3)" if places > 1 else "{0, 1}" if places else "{0}"
    pieces = [(1, Piece(line, 2**places))]
    stored = records("capset") if q == 3 else records("apfree_q")
    for record in stored:
        if q == 3 or record.problem.q == q:
            pieces.append((record.problem.d if q == 3 else record.problem.n, record.piece()))
    if q > 2 and is_prime(q):
        conic = f"quadric(lambda x, y: x^2 - primitive(GF({q})) * y^2 - 1, over=GF({q}))"
        form = f"paraboloid(lambda x, y: x^2 - primitive(GF({q})) * y^2, over=GF({q}))"
        pieces.append((2, Piece(conic, q + 1, "An ellipse holds no line.")))
        pieces.append((3, Piece(form, q**2, "Bose's elliptic paraboloid (1947) holds no line.")))
    yield best_product(pieces, n)
    if len(pieces) == 1 and n < 20 and q**n <= _LARGEST_GREEDY:
        yield Piece(f"greedy((0..{q - 1})^{n})", None, "A greedy scan in lexicographic order.")


def shannon(problem: Any) -> Iterator[Piece]:
    q = problem.q
    pieces = [(1, Piece(f"set(range(0, {max(q - 1, 1)}, 2))", max(q // 2, 1)))]
    pieces += [(r.problem.d, r.piece()) for r in records("shannon") if r.problem.q == q]
    if q % 2 and q > 3:
        size = q * (q // 2) // 2
        plane = f"{{(t * {q} // {size}, 2 * t % {q}) for t in range({size})}}"
        pieces.append((2, Piece(plane, size, "The code in the plane has Hales's size (1973).")))
    for length in range(2, q.bit_length()):
        if q % 2**length == 1:
            rows = [[int(i == j) for j in range(1, length)] + [2**i] for i in range(1, length)]
            layers = (q - 1) // 2**length
            code = f"span({rows}, over={q})"
            if layers > 1:
                shifts = f"vec({[0] * (length - 1) + [2**length]})"
                code = f"{{(int(w) + i * {shifts}) % {q} for w in {code} for i in range({layers})}}"
            if layers == 1 or layers * q ** (length - 1) <= _LARGEST_GREEDY:
                about = "The linear code is that of Baumert et al. (1971)."
                pieces.append((length, Piece(code, layers * q ** (length - 1), about)))
    yield best_product(pieces, problem.d)


def trifference(problem: Any) -> Iterator[Piece]:
    n, m = problem.n, problem.m

    def padded(piece: Piece, length: int) -> Piece:
        zeros = f" * {{0}}^{n - length}" if length < n else ""
        return piece._replace(expression=piece.expression + zeros)

    yield Piece(f"{{(x,) * {n} for x in 0..{2 if m <= n else 1}}}", 2 + (m <= n), "Constant words.")
    for record in records("trifference"):
        if record.problem.n <= n and record.problem.m >= m:
            yield padded(record.piece()._replace(about="A shorter code, padded."), record.problem.n)
    for length, order, inner in _inner_codes(n):
        for copies in {1, m}:
            yield from (
                padded(piece, used * copies)
                for piece, used in _concatenations(inner, length, order, n // copies, m, copies)
            )
    if n <= 8:
        yield Piece(f"greedy((0..2)^{n})", None, "A greedy scan in lexicographic order.")


def _inner_codes(n: int) -> Iterator[tuple[int, int, str]]:
    """Longer codes need larger fields, whose inner codes are concatenations themselves."""
    for length, order, rows in _INNER_CODES:
        yield length, order, f'span(words("{rows}"), over=GF(3))'
    for dimension, places in ((2, 4), (3, 7)):
        if 4 * places < n:
            outer = f"reed_solomon(GF(9), {dimension}, points=GF(9)([*range({places})]))"
            inner = f'sorted(concatenate({outer}, span(words("1011 0112"), over=GF(3))))'
            yield 4 * places, 9**dimension, inner


def _concatenations(
    inner: str, length: int, order: int, room: int, m: int, copies: int
) -> Iterator[tuple[Piece, int]]:
    """Three words of dimension k differ pairwise in all but 3 (k - 1) places."""
    places = min(room // length, order + 1)
    spare = places - -(-m // copies)
    if spare < 0:
        return
    dimension = spare // 3 + 1
    places -= spare % 3
    points = f"[F(i) for i in range({min(places, order)})]" + " + [None]" * (places > order)
    if copies > 1:
        inner = f"[tuple(word) * {copies} for word in {inner}]"
    definitions = (
        f"F = GF({order})\nouter = reed_solomon(F, {dimension}, points={points})\ninner = {inner}",
    )
    about = "Körner and Marton's concatenation (1988), with a Reed-Solomon outer code."
    yield Piece("concatenate(outer, inner)", order**dimension, about, definitions), places * length
