"""Solution-free sets, corner-free sets and Schur colourings."""

from __future__ import annotations

from functools import partial
from math import prod

import numpy as np

from certlang.expanders.integers.diagonals import Diagonals
from certlang.expanders.integers.numerals import Numerals
from certlang.expanders.sequences.colouring import colouring_of
from certlang.expanders.sequences.template import Template
from certlang.expanders.sets.product import Product
from certlang.families.corners import Corners
from certlang.families.lineq import LinEq
from certlang.families.schur import Coloured, Schur
from certlang.lean.checks import Check, cheapest
from certlang.lean.source import Declaration, Part, term
from certlang.problems.verdict import Proof
from certlang.prove import Prover
from certlang.runtime.budget import charge, reserve
from certlang.values.form import Form
from certlang.values.types import Array


def solution_free(problem: LinEq, form: Form) -> Declaration:
    statement = term("HasSolutionFreeSet", problem.a, problem.b, problem.n, form.size())

    def by_digits() -> Declaration | None:
        if not isinstance(form, Numerals) or not (read := _places(form, problem.a, problem.b)):
            return None
        check, places = read
        return check.proves(statement, "Numerals.sound", form.offset, places)

    def listed() -> Declaration:
        check, members = _members(form)
        return check.proves(statement, "LinEq.sound", members)

    return cheapest([by_digits, listed])


def _members(form: Form) -> tuple[Check, Part]:
    size = form.size()
    check = Check(size**2 * size.bit_length(), 8, 200, size)
    return check, check.flat("members", sorted(form.points().array.ravel().tolist()))


def _places(form: Numerals, a: int, b: int) -> tuple[Check, Part] | None:
    """A row for each factor of the digits, if each number has only one spelling."""
    if not form.size():
        return None
    largest = max(factor.bound() for factor in _factors(form.digits))
    Check(largest**3, 40)  # before the factors are listed
    stages = form.stages
    if prod(len(digits) for digits, _ in stages) != form.size():
        return None
    spread = max((digits[-1] - digits[0]) // radix + 1 for digits, radix in stages)
    cubes = sum(len(digits) ** 3 for digits, _ in stages)
    carries = min((abs(a) + abs(b)) * spread, cubes)
    check = Check(cubes * (carries + 3), 40, 300, sum(len(digits) for digits, _ in stages))
    return check, check.integers("places", [[radix, *digits] for digits, radix in stages])


def _factors(form: Form) -> list[Form]:
    if not isinstance(form, Product):
        return [form]
    return [factor for part in form.parts for factor in _factors(part)] or [form]


def corner_free(problem: Corners, form: Form) -> Declaration:
    statement = term("HasCornerFreeSet", problem.n, form.size())

    def listed() -> Declaration:
        size = form.size()
        lookups = min(size**2, 2 * size**2 // problem.n) * size.bit_length()
        check = Check(size**2 + lookups, 4, 150, 2 * size)
        points = check.integers("points", sorted(form.points().array.tolist()))
        return check.proves(statement, "Corners.sound", ("pairs", points))

    return cheapest([partial(_diagonals, statement, form, problem.n), listed])


def _diagonals(statement: str, form: Form, n: int) -> Declaration | None:
    if not isinstance(form, Diagonals) or form.n != n:
        return None
    differences = form.differences

    def lifted(check: Check, numbers: Part, *soundness: Part) -> Declaration:
        count = Check(differences.size(), 300, 1500 if not check.is_native else None)
        named = Declaration("diagonals", "List Int", [numbers])
        free = check.proves("SolutionFree 1 1 diagonals", *soundness)
        return count.proves(statement, "Diagonals.sound (D :=", named, ")", free)

    def by_digits() -> Declaration | None:
        if not isinstance(differences, Numerals) or not (read := _places(differences, 1, 1)):
            return None
        check, places = read
        numbers = ("Numerals.shifted", differences.offset, ("Numerals.places", places))
        return lifted(check, numbers, "Numerals.free 1 1", differences.offset, places)

    return cheapest([by_digits, lambda: lifted(*_members(differences), "LinEq.free_sound")])


def colouring(problem: Schur, form: Form) -> Declaration:
    def listed() -> Declaration:
        _colouring_check(form.size())
        blocks = list(problem.listing(form))
        return _coloured(np.concatenate(blocks) if blocks else np.zeros(0, np.int64), problem.k)

    return cheapest([partial(_templates, problem, form), listed])


def _colouring_check(length: int) -> Check:
    return Check(length * (20 + length // 100), 5, 300, length)


def _coloured(colours: Array, k: int) -> Declaration:
    check = _colouring_check(len(colours))
    numbered = np.unique(colours, return_inverse=True)[1].tolist()
    statement = term("HasSchurColouring", k, len(colours))
    return check.proves(statement, "Schur.sound", check.flat("colours", numbered, signed=False))


def _templates(problem: Schur, form: Form) -> Declaration | None:
    """From the outermost level in, as far as the rule holds. What is left is listed."""
    levels = []
    below: Form | Array = form
    while isinstance(below, Template) and (period := _period(below)) is not None:
        levels.append((below, *period))
        below = below.base
    if not levels:
        return None
    if isinstance(below, Form):
        _colouring_check(below.size())
        below = np.concatenate(list(problem.listing(below)) or [np.zeros(0, np.int64)])
    if len(below) and not isinstance(Prover().prove(problem, Coloured(colouring_of(below))), Proof):
        return None
    k = len(np.unique(below))
    if k + sum(fresh for _, fresh, _, _ in levels) > problem.k:
        return None
    proof = _coloured(below, k)
    for template, fresh, labels, heights in reversed(levels):
        k = problem.k if template is form else k + fresh
        check = Check(len(labels) ** 2, 60, 1300, 2 * len(labels))
        arrays: list[Part] = [
            ("List.toArray", check.flat("period", row, False)) for row in (labels, heights)
        ]
        data: Part = ("Template.mk", len(template.head), template.width, fresh, *arrays)
        statement = term("HasSchurColouring", k, template.length)
        proof = check.proves(statement, "Template.sound", data, proof)
    return proof


def _period(template: Template) -> tuple[int, list[int], list[int]] | None:
    """The number of new colours, and the label and level of each number up to head + width."""
    head, width = len(template.head), template.width
    count = head + width
    charge(1000 * count + 20 * count**2, "testing a template")
    reserve(24 * count**2, "testing a template")
    later = range(head + 1, 2 * count + 1)
    classes = [*template.head, *(template.class_of.get(x % width) for x in later)]
    names = {name: label for label, name in enumerate(sorted({*classes} - {None}))}  # type: ignore[type-var]
    labels = np.array([0, *(names.get(name, len(names)) for name in classes)])
    offsets = (template.offset_of.get(x % width, x) for x in later)
    levels = np.array(
        [0] * (head + 1) + [(x - u) // width for x, u in zip(later, offsets, strict=True)]
    )
    old = labels == len(names)
    x = np.arange(1, count + 1)
    alike = (labels[x, None] == labels[x]) & (labels[x] == labels[x[:, None] + x])
    adds = old[x] & (levels[x, None] + levels[x] == levels[x[:, None] + x])
    if (alike & ~adds).any() or (levels[x][old[x]] < 1).any():
        return None
    return len(names), labels[x].tolist(), levels[x].tolist()
