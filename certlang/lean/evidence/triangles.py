"""Heilbronn's problem, with the points moved to the unit square or the standard triangle."""

from __future__ import annotations

from fractions import Fraction
from math import comb

from certlang.families.heilbronn.family import Heilbronn, HeilbronnShape, TriangleProblem
from certlang.families.heilbronn.triangles import cross
from certlang.lean.checks import Check
from certlang.lean.evidence.roots import ONE, quotient, radicand, roots_of, whole
from certlang.lean.source import Declaration, term
from certlang.values.form import Form
from certlang.values.types import Value


def in_square(problem: Heilbronn, form: Form) -> Declaration:
    unit = Fraction(1, problem.side)
    scaled = [coordinate * unit for coordinate in form.points().array.ravel().tolist()]
    return _proof("HeilbronnSet", "square", problem, form, scaled)


def in_triangle(problem: HeilbronnShape, form: Form) -> Declaration:
    a, b, c = problem.T
    unit = Fraction(1) / cross(a, b, c)
    points = form.points().array.tolist()
    shares = [area * unit for p in points for area in (cross(a, p, c), cross(a, b, p))]
    return _proof("HeilbronnSetInTriangle", "triangle", problem, form, shares)


def _proof(
    claim: str, region: str, problem: TriangleProblem, form: Form, coordinates: list[Value]
) -> Declaration:
    n, area = problem.n, roots_of(problem.objective(form))
    entries = list(map(roots_of, coordinates))
    check = Check(comb(n, 3), 6000, 15_000, 4 * n)
    if r := radicand(entries):
        side, _, *numbers = whole([ONE, *entries], r)
        statement = term(f"HasSurd{claim}", n, r, *quotient(area, r))
        soundness = term(f"SurdHeilbronn.{region}", side)
    else:
        numbers = [part for entry in entries for part in entry.get(1, 0).as_integer_ratio()]
        statement, soundness = term(f"Has{claim}", n, area.get(1, 0)), f"Heilbronn.{region}"
    rows = [numbers[start : start + 4] for start in range(0, len(numbers), 4)]
    return check.proves(statement, soundness, check.integers("points", rows))
