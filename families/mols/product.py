"""The rule for a Kronecker product of squares."""

from __future__ import annotations

from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from certlang.expanders.sequences.squares import SquareProduct
from certlang.families.mols.witness import clash, too_many_labels
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.values.text import counted, show


def macneish(problem: Any, form: SquareProduct, prover: Prover) -> Proof | Refutation | None:
    """A product is a set of orthogonal Latin squares exactly when the squares that it uses are.

    Proof (MacNeish 1922). A cell is a cell of each factor, and its label is their labels. Two
    cells that differ do so in some factor, where two squares tell them apart. Conversely, a clash
    in one factor is a clash in the product, at the corner cell of every other factor.
    """
    if not form.size():
        return None
    premises = []
    for factor in dict.fromkeys(form.factors):
        found = prover.prove(replace(problem, n=factor.order), factor)
        if isinstance(found, Proof):
            premises.append(found)
        elif found.code == "labels":
            return _count_labels(form, found.facts["square"])
        else:
            stride = prod(later.order for later in form.factors[form.factors.index(factor) + 1 :])
            cells = [(row * stride, column * stride) for row, column in found.facts["cells"]]
            return clash(form, found.facts["squares"], cells)
    summary = f"{counted(form.size(), 'square')} of order {show(form.order)}"
    return Proof("kronecker product", summary, tuple(premises), form.size())


def _count_labels(form: SquareProduct, square: int) -> Refutation | None:
    """One factor has too many labels. Another may have too few, which only expansion shows."""
    charge(sum(20 * factor.order**2 + 5000 for factor in form.factors), "counting labels")
    count = prod(len(np.unique(factor.array[square])) for factor in form.factors)
    if count <= form.order:  # hypothesis
        return None
    return too_many_labels(square, count, form.order)
