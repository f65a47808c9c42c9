"""Heilbronn's problem, with the points moved to the unit square or the standard triangle."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import comb

from certlang.families.heilbronn.family import Heilbronn, HeilbronnShape, TriangleProblem
from certlang.lean.checks import Check, NoTheorem
from certlang.lean.source import Declaration, term
from certlang.values.form import Form
from certlang.values.text import show
from certlang.values.types import Value

Point = tuple[Fraction, Fraction]


def in_square(problem: Heilbronn, form: Form) -> Declaration:
    points = _rational(form.points().array.tolist())
    scaled = [(x / problem.side, y / problem.side) for x, y in points]
    return _proof("HasHeilbronnSet", "Heilbronn.square", problem, form, scaled)


def in_triangle(problem: HeilbronnShape, form: Form) -> Declaration:
    a, b, c = _rational(problem.T)
    whole = _turn(a, b, c)
    points = _rational(form.points().array.tolist())
    shares = [(_turn(a, p, c) / whole, _turn(a, b, p) / whole) for p in points]
    return _proof("HasHeilbronnSetInTriangle", "Heilbronn.triangle", problem, form, shares)


def _rational(points: Iterable[Value]) -> list[Point]:
    for coordinate in (coordinate for point in points for coordinate in point):
        if not isinstance(coordinate, (int, Fraction)):
            raise NoTheorem(f"Lean's statement has rational points, but {show(coordinate)} is not")
    return [(Fraction(x), Fraction(y)) for x, y in points]


def _turn(p: Point, q: Point, r: Point) -> Fraction:
    return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])


def _proof(
    claim: str, soundness: str, problem: TriangleProblem, form: Form, points: list[Point]
) -> Declaration:
    rows = [[*x.as_integer_ratio(), *y.as_integer_ratio()] for x, y in points]
    check = Check(comb(problem.n, 3), 6000, 10_000, 4 * problem.n)
    area: Value = problem.objective(form)
    return check.proves(term(claim, problem.n, area), soundness, check.integers("points", rows))
