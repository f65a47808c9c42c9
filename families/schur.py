"""Colourings of 1..N with at most k colours in which no x, y and x + y share a colour."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from certlang.expanders.sequences.colouring import Colouring, colouring_of, is_classes
from certlang.expanders.sequences.template import Template
from certlang.families import register
from certlang.families.answers import objects
from certlang.families.kernels.sums import first_sum, sum_steps
from certlang.problems.family import Family, Rule, require_integer
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.form import POINT_SETS, Form, Kind
from certlang.values.points import Points
from certlang.values.text import counted, show
from certlang.values.types import Array, Value, members


class Coloured(Form):
    """A listed colouring. `overlapping` has its classes as given, if some number is in two."""

    kind = "a colouring"
    member_kind = Kind.SEQUENCE

    def __init__(self, colouring: Colouring, overlapping: Sequence[Sequence[int]] = ()) -> None:
        self.colours, self.labels = colouring
        self.overlapping = overlapping

    def expand(self) -> Points:
        return Points(self.colours[:, None])

    def size(self) -> int:
        return len(self.colours)


@dataclass(frozen=True)
class Schur(Family):
    k: int

    name = "schur"
    takes = POINT_SETS | {Kind.SEQUENCE}
    answer = objects.Colouring("k")
    task = (
        "Colour the integers 1..N with at most {k} colours, for as large an N as you can, so that "
        "x, y and x + y never all have one colour. The case x = y counts."
    )
    example = "problem schur(k=3)\nanswer template([0, 1, 1, 0], 3, offsets=[-1, 0], classes=[[1]])"
    helpers = ("template",)
    proved_forms = ("template",)

    def __post_init__(self) -> None:
        require_integer(self, "k", 1)

    def coerce(self, value: Value) -> Form:
        form = value if isinstance(value, Template) else _listed(value)
        used = len(form.labels)
        if isinstance(form, Coloured) and form.overlapping:
            used = sum(map(bool, form.overlapping))
        if used > self.k:
            message = f"the answer uses {counted(used, 'colour')}, but {self} allows {show(self.k)}"
            hint = "entry i of a list is the colour of i + 1; the colours here are "
            raise Malformed("too-many-colours", message, hint + show(form.labels))
        return form

    def test(self, form: Form) -> Proof | Refutation:
        listed = _listed(form.colouring()) if isinstance(form, Template) else cast(Coloured, form)
        if not listed.overlapping and (found := first_sum(listed.colours + 1)):
            return self.refutation(*found, listed.labels[listed.colours[found[0] - 1]])
        for label, numbers in enumerate(listed.overlapping):
            inside = np.zeros(listed.size(), np.int64)
            inside[np.array(numbers, np.int64) - 1] = 1
            if found := first_sum(inside):
                return self.refutation(*found, label)
        colours = counted(len(listed.labels), "colour")
        summary = f"{counted(listed.size(), 'number')} in {colours}, all sums tested"
        return Proof("expansion", summary, size=listed.size())

    def refutation(self, *witness: Value) -> Refutation:
        """Takes x, y and their colour."""
        x, y, colour = witness
        equation = f"{show(x, 200)} + {show(y, 200)} = {show(x + y, 200)}"
        hint = (
            "x and y may be equal, so a number and its double need two colours" if x == y else None
        )
        message = f"{equation}, and all have the colour {show(colour)}"
        return Refutation("sum", message, (x, y, x + y), {"colour": colour}, hint)

    def baseline(self) -> int:
        return 2**self.k - 1

    def cost(self, form: Form) -> int:
        return 30 * form.size() + sum_steps(form.size(), self.k)

    def rules(self, form: Form) -> Sequence[Rule]:
        if not isinstance(form, Template):
            return ()

        return register.TEMPLATE, register.FIRST_NUMBERS

    def listing(self, form: Form) -> Iterator[Array]:
        """The colours, numbered from 0."""
        if isinstance(form, Template):
            return (np.searchsorted(form.labels, block) for block in form.blocks())
        if isinstance(form, Coloured) and form.overlapping:
            message = "a number lies in two classes, so the answer is no list of colours"
            raise Malformed("not-a-list", message, "leave each number in one class")
        return (block[:, 0] for block in form.blocks())


def _listed(value: Value) -> Coloured:
    colouring = colouring_of(value)
    flat = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype != object
    if flat or not is_classes(value):
        return Coloured(colouring)
    classes = [members(each) for each in members(value)]
    count = sum(map(len, classes))
    charge(30 * count, "reading a colouring")
    return Coloured(colouring, classes if count > len(colouring.colours) else ())
