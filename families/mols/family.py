"""The problem, and its test on listed squares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from certlang.expanders.sequences.squares import SquareProduct, read_squares
from certlang.families import register
from certlang.families.answers import objects
from certlang.families.mols.witness import clash, too_many_labels
from certlang.problems.family import Family, Rule, require_integer
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Malformed
from certlang.runtime.jit import Kernel
from certlang.runtime.slices import first_witness
from certlang.values.arrays import first_repeat
from certlang.values.form import Form, Kind
from certlang.values.text import counted, show
from certlang.values.types import Array, Value

_Grids = Annotated[NDArray[np.uint32], np.uint32, 2]
_WHAT = "overlaying the squares"
_GUIDES = 2  # a square is Latin if it is orthogonal to the row numbers and to the column numbers


@Kernel
def first_clash(start: int, stop: int, grids: _Grids, order: int) -> tuple[int, int]:
    """Return rows a < b of `grids`, with start <= b < stop, that miss a pair; or (-1, -1).

    A row holds the order^2 cells of a square, each in 0..order-1, and order^2 < 2^32.
    """
    seen = np.zeros(order * order, np.uint8)
    pairs = np.zeros(order * order, np.uint32)
    for b in range(start, stop):
        offsets = grids[b] * np.uint32(order)
        for a in range(b):
            seen[:] = 0
            seen[np.add(offsets, grids[a], pairs)] = 1
            if np.count_nonzero(seen) < len(seen):
                return a, b
    return -1, -1


first_clash.slowdown = 10  # interpreted, it spends its time in NumPy


@dataclass(frozen=True)
class Mols(Family):
    """Latin squares of order n, each two of which show every pair of labels when overlaid."""

    n: int

    name = "mols"
    takes = frozenset({Kind.TABLES, Kind.SET})
    answer = objects.Squares("n")
    task = (
        "Find as many Latin squares of order {n} as you can such that any two, when overlaid, "
        "show every ordered pair of symbols."
    )
    example = (
        "problem mols(n=36)\n"
        "squares(F) = [[[a*x + y for y in F] for x in F] for a in F if a != 0]\n"
        "answer kronecker(squares(GF(4)), squares(GF(9)))"
    )
    helpers = ("kronecker",)
    proved_forms = ("kronecker",)

    def __post_init__(self) -> None:
        require_integer(self, "n", 1)

    def coerce(self, value: Value) -> Form:
        if not isinstance(value, Form):
            return read_squares(value, self.n)
        from certlang.expanders.sequences.kronecker import Kronecker

        if not isinstance(value, Kronecker):
            return read_squares(value, self.n)
        product = SquareProduct(value.read_factors(read_squares))
        product.name = value.name
        if product.size() and product.order != self.n:
            message = f"the product has order {show(product.order)}, but n is {show(self.n)}"
            raise Malformed("wrong-shape", message)
        return product

    def rules(self, form: Form) -> Sequence[Rule]:
        if not isinstance(form, SquareProduct):
            return ()

        return (register.MACNEISH,)

    def cost(self, form: Form) -> int:
        listing = 20 * form.size() * self.n**2 if isinstance(form, SquareProduct) else 0
        return listing + self._overlay_steps(form.size())

    def _overlay_steps(self, count: int) -> int:
        pairs = (count + _GUIDES) * (count + _GUIDES - 1) // 2
        # Past the size of the cache, each cell is a write to main memory.
        return pairs * (20 + self.n**2 * (1 if self.n < 1500 else 8) // 2)

    def test(self, form: Any) -> Proof | Refutation:
        count, n = form.size(), self.n
        if not count:
            return Proof("expansion", "no squares", size=0)
        reserve(4 * (count + _GUIDES + 5) * n * n, _WHAT)
        squares = form.listed()
        for index in range(count if squares.labels else 0):
            if squares.radix(index) > n:
                return too_many_labels(index, squares.radix(index), n)
        charge(2 * (count + _GUIDES) * n * n, _WHAT)
        grids = np.empty((count + _GUIDES, n, n), np.uint32)
        grids[0], grids[1], grids[_GUIDES:] = np.arange(n)[:, None], np.arange(n), squares.array
        grids = grids.reshape(len(grids), -1)
        found = first_witness(first_clash, len(grids), self._overlay_steps(count), _WHAT, grids, n)
        if found is None:
            summary = f"{counted(count, 'Latin square')} of order {n}, all pairs overlaid"
            return Proof("expansion", summary, size=count)
        return clash(form, [int(b) - _GUIDES for b in found if b >= _GUIDES], _twins(grids, found))

    def listing(self, form: Any) -> Iterator[Array]:
        if isinstance(form, SquareProduct):
            return (form.square(index)[None] for index in range(form.size()))
        return iter([form.array] if form.size() else [])


def _twins(grids: Array, pair: tuple[int, int]) -> list[tuple[int, int]]:
    """Two cells that agree in both grids."""
    order = int(grids[0, -1]) + 1
    cells = first_repeat(grids[list(pair)].T.astype(np.int64)) or ()
    return [divmod(cell, order) for cell in cells]
