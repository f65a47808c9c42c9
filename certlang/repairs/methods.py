"""The ways in which each family's answers are moved. A way takes a margin, and gives an answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from certlang.families.declared.family import DeclaredFamily
from certlang.families.heilbronn.family import Heilbronn, HeilbronnShape
from certlang.families.kissing.family import SphericalCode
from certlang.problems.family import Family
from certlang.repairs.guesses import guessed
from certlang.repairs.nests import mapped
from certlang.repairs.spheres import pushed_apart, rebuilt
from certlang.values.form import Form
from certlang.values.types import Value

Method: TypeAlias = Callable[[Fraction], Value]
"""None means that it has nothing to offer at this margin."""


def methods_for(family: Family, form: Form, answer: Value) -> Sequence[Method]:
    guess = partial(guessed, answer)
    match family:
        case DeclaredFamily():
            return family.repairs(form) or [guess]
        case Heilbronn(real=True):
            return [lambda _: mapped(lambda x: min(max(x, 0), 1), answer)]
        case HeilbronnShape(real=True):
            return [partial(_pulled_inside, answer, family.T)]
        case SphericalCode():
            return [guess, partial(pushed_apart, answer, family.bound), partial(rebuilt, answer)]
    return [guess]


def _pulled_inside(points: Value, corners: Value, margin: Fraction) -> Value:
    """Towards a point inside the triangle. Decimals stay decimals."""
    centre = [Fraction(1, 10) * (3 * a + 3 * b + 4 * c) for a, b, c in zip(*corners, strict=True)]
    return [[x + margin * (c - x) for x, c in zip(point, centre, strict=True)] for point in points]
