"""Constructions of spherical codes and of point sets without small triangles."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from certlang.algebra.primes import is_prime
from certlang.records.store import Piece, needs, records

_LARGEST_GREEDY_DIMENSION = 14


def spherical_code(problem: Any) -> Iterator[Piece]:
    d, cosine = problem.d, problem.bound

    def shell(weight: int) -> str:
        return f"signs(arrangements([1] * {weight} + [0] * {d - weight}))"

    if cosine < 0:
        count = min(d + 1, math.floor(1 - Fraction(1) / cosine))
        rows = f"[[{count - 1} if i == j else -1 for j in range({count})] for i in range({count})]"
        yield Piece(f"gram({rows})", count, "A regular simplex.")
        return
    yield Piece(shell(1), 2 * d, "The cross-polytope.")
    for weight in range(2, min(d, 12) + 1):
        if Fraction(weight - 1, weight) <= cosine:
            yield Piece(shell(weight), math.comb(d, weight) << weight, "All vectors of one shape.")
    for record in records("kissing") + records("kissing_theta"):
        spare = d - record.problem.d
        if spare >= 0 and record.problem.bound <= cosine:
            piece = record.piece()
            if spare:
                axes = f"signs(arrangements([1] + [0] * {spare - 1}))"
                joined = f"{piece.expression} * {{0}}^{spare} | {{0}}^{d - spare} * {axes}"
                about = "A code of lower dimension, and the new axes."
                piece = Piece(joined, piece.value + 2 * spare, about, needs(piece))
            yield piece
    if d in (6, 7) and 2 * cosine >= 1:
        e8 = next(record.piece() for record in records("kissing") if record.problem.d == 8)
        roots = f"roots = [v for v in {e8.expression} if len(set(v[{d - 1}:])) == 1]"
        about = f"The roots of E{d}: those of E8 whose last coordinates are equal."
        merged = f"[(*v[:{d - 1}], sqrt({9 - d}) * v[7]) for v in roots]"
        yield Piece(merged, 72 if d == 6 else 126, about, (*needs(e8), roots))
    if 4 <= d <= _LARGEST_GREEDY_DIMENSION:
        about = "A greedy scan of the vectors of a few shapes."
        for weights in ((1, 4), (1, d)):
            shells = ", ".join(map(shell, weights))
            yield Piece(f"greedy(chain({shells}))", None, about)


def heilbronn(problem: Any) -> Iterator[Piece]:
    n, square = problem.n, problem.name == "heilbronn"
    grid = Fraction(1, 10_000) if problem.real else 1

    def placed(points: str, scale: int) -> str:
        """Points whose coordinates are at most `scale`, in the square; or sum to at most that."""
        if square:
            point = f"vec(p) / {scale}" if problem.real else f"vec(p) * {10_000 // scale}"
        elif problem.real:
            point = f"vec(*p, {scale} - sum(p)) / {scale} @ matrix(T)"
        else:  # a margin keeps the rounded points inside
            point = f"in_triangle(vec(p) * 500 + vec({scale}, {scale}), T, {503 * scale})"
        return f"[{point} for p in {points}]"

    p = next(filter(is_prime, itertools.count(n)))
    parabola = f"[(x, x^2 % {p}) for x in range(n)]"
    about = "Erdős's parabola modulo a prime, which has no three points on a line."
    yield Piece(placed(parabola, p - 1 if square else 2 * p - 2), None, about)
    larger = [r for r in records(problem.name) if r.problem.n >= n and not r.problem.real]
    for record in sorted(larger, key=lambda record: record.problem.n)[:2]:
        piece = record.piece()
        points, definitions = f"list({piece.expression})[:n]", needs(piece)
        if square:
            points = f"[vec(p) * {grid} for p in {points}]" if problem.real else points
        else:
            definitions += (
                f"A, B, C = map(vec, {[list(vertex) for vertex in record.problem.T]})\n"
                "weights(p) = vec(turn(p, B, C), turn(A, p, C)) / turn(A, B, C)",
            )
            points = placed(f"map(weights, {points})", 1)
        yield Piece(points, None, "Points of a larger or equal set.", definitions)
    if n <= 3 + square:
        yield Piece(placed("list({0, 1}^2)[:n]", 1) if square else "T", None, "The corners.")
    if n <= 12:
        angles = "[(cos(2 * pi * i / n), sin(2 * pi * i / n)) for i in range(n)]"
        radius = 5000 if square else 2900
        circle = f"[(round({radius} * (1 + x)), round({radius} * (1 + y))) for x, y in {angles}]"
        yield Piece(placed(circle, 10_000), None, "A regular polygon, rounded.")
