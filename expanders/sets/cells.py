"""Differences and intersections of products, written as unions of products of cells.

A word ab lies in L * R exactly if a lies in L and b in R. So to cut A * B by some such products,
part A into cells by the L that hold them, and cut B, for each cell, by the R that go with those L.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.sets.counting import runs
from certlang.expanders.sets.counting.diagrams import bits
from certlang.expanders.sets.product import Product, Run, form_of, product, run_of
from certlang.expanders.sets.union import Union
from certlang.runtime.budget import charge, current, hold, is_counting
from certlang.values import arrays
from certlang.values.form import Form, Points

Parts: TypeAlias = tuple[Form | None, Form | None]
"""The points inside some sets, and the points outside. None stands for no points."""

_WHAT = "cutting a difference or an intersection of products into cells"
_FEW_CUTS = 8  # for more, a product is read from its first factor, which is usually a list
_SMALL_PRODUCT = 64


def has_joints(form: Form) -> bool:
    """Whether cutting it into cells need not start by listing it."""
    return isinstance(form, Product) or base.conditions(form) is not None


def restricted(form: Form, needed: Sequence[Form], barred: Sequence[Form]) -> Form:
    """The points of the form that lie in each of `needed`, and in none of `barred`."""
    cutter = current().paid.setdefault(_Cutter, _Cutter()) if is_counting() else _Cutter()
    left = None if base.is_empty(form) else form
    for others, side in [*(([other], 0) for other in needed), (barred, 1)]:
        if left is not None:
            left = cutter.parts(left, _runs(others, base.filled_shape(left).width))[side]
    return left or layout.no_points()


def _runs(forms: Iterable[Form], width: int) -> tuple[Run, ...]:
    """Products of this width with the same union as the forms."""
    found: dict[Run, None] = {}
    for term in (term for form in forms for term in base.alternatives(form)):
        charge(3000, _WHAT)
        outline = base.shape(term)
        if outline is not None and outline.width == width:
            found[runs.trimmed(run_of(term))] = None
    return tuple(found)


class _Cutter:
    """Equal questions, and equal cells, are one object: a rule then compares each only once."""

    def __init__(self) -> None:
        self._parts: dict[tuple[Form, frozenset[Run]], Parts] = {}
        self._forms: dict[object, Form] = {}

    def parts(self, form: Form, cuts: tuple[Run, ...]) -> Parts:
        """The form is not empty. It is returned itself if it lies on one side."""
        if not cuts:
            return None, form
        charge(2000 + 300 * len(cuts), _WHAT)
        key = form, frozenset(cuts)
        if key not in self._parts:
            hold(600 + 60 * len(cuts), _WHAT)
            inside, outside = self._new_parts(form, cuts)
            self._parts[key] = (
                inside and (inside if outside else form),
                outside and (outside if inside else form),
            )
        return self._parts[key]

    def _new_parts(self, form: Form, cuts: tuple[Run, ...]) -> Parts:
        run = runs.trimmed(run_of(form))
        if run in cuts:
            return form, None
        simpler = base.refined(self._form(run))
        if len(run) == 1 and run[0][1] == 1 and simpler is not form:
            return self.parts(simpler, cuts)
        if isinstance(form, Union):
            found = [self.parts(term, cuts) for term in form.terms if not base.is_empty(term)]
            return self._union(a for a, _ in found), self._union(b for _, b in found)
        if not isinstance(form, Product) or not run or form.bound() <= _SMALL_PRODUCT:
            cells = self._listed_cells(form.points(), [cuts])
            return cells.get(1), cells.get(0)
        return self._product_parts(run, cuts)

    def _product_parts(self, run: Run, cuts: tuple[Run, ...]) -> Parts:
        position = base.filled_shape(run[0][0]).width
        forms = map(self._form, cuts)
        if sum(form.size() if isinstance(form, Points) else 1 for form in forms) <= _FEW_CUTS:
            shared, is_shared = runs.best_cut([run, *cuts])
            position = shared if is_shared else runs.best_cut([run])[0]
        ((head, tail),) = runs.split(run, position)
        heads: dict[Run, list[Run]] = defaultdict(list)
        for left, right in (pair for cut in cuts for pair in runs.split(cut, position)):
            heads[runs.trimmed(right)].append(runs.trimmed(left))
        tails = list(heads)
        sides: tuple[dict[Form, list[Form]], ...] = defaultdict(list), defaultdict(list)
        groups = [tuple(dict.fromkeys(group)) for group in heads.values()]
        for mask, cell in self._cells(self._form(head), groups).items():
            found = self.parts(self._form(tail), tuple(tails[index] for index in bits(mask)))
            for side, part in zip(sides, found, strict=True):
                if part is not None:
                    side[part].append(cell)
        inside, outside = (
            self._union(self._product(self._union(cells), part) for part, cells in side.items())
            for side in sides
        )
        return inside, outside

    def _cells(self, form: Form, groups: Sequence[tuple[Run, ...]]) -> dict[int, Form]:
        """The points of the form, by the mask of the groups of products that hold them."""
        if isinstance(form, Points):
            return self._listed_cells(form, groups)
        cells = {0: form}
        for index, group in enumerate(groups):
            cells = {
                mask | bit: part
                for mask, cell in cells.items()
                for bit, part in zip((1 << index, 0), self.parts(cell, group), strict=True)
                if part is not None
            }
        return cells

    def _listed_cells(self, points: Points, groups: Sequence[tuple[Run, ...]]) -> dict[int, Form]:
        layout.charge_rows(len(points.array), len(groups) + points.width, _WHAT)
        flags = np.zeros((len(points.array), len(groups)), np.int64)
        for column, group in zip(flags.T, groups, strict=True):
            for run in group:
                column |= base.holds(self._form(run), points)
        _, firsts, homes = np.unique(arrays.row_keys(flags), return_index=True, return_inverse=True)
        charge(len(firsts) * (2 * layout.CALL_STEPS + len(homes)), _WHAT)
        return {
            sum(1 << index for index in np.flatnonzero(flags[first]).tolist()): (
                self._cell(layout.chosen(points, homes == cell)) if len(firsts) > 1 else points
            )
            for cell, first in enumerate(firsts.tolist())
        }

    def _cell(self, points: Points) -> Form:
        points = layout.keep(layout.distinct(points), _WHAT)
        if points.array.dtype == object:
            return points
        return self._forms.setdefault((points.fields, points.array.tobytes()), points)

    def _form(self, run: Run) -> Form:
        if run not in self._forms:
            self._forms[run] = form_of(run)
        return self._forms[run]

    def _product(self, head: Form | None, tail: Form) -> Form | None:
        return head and self._form(product(head, tail).factors)

    def _union(self, forms: Iterable[Form | None]) -> Form | None:
        terms = tuple(dict.fromkeys(filter(None, forms)))
        if len(terms) <= 1:
            return terms[0] if terms else None
        if all(isinstance(term, Points) for term in terms):
            return self._cell(layout.stack([term.points() for term in terms]))
        if frozenset(terms) not in self._forms:
            self._forms[frozenset(terms)] = Union(terms)
        return self._forms[frozenset(terms)]
