"""Corners among whole diagonals of the grid."""

from __future__ import annotations

from certlang.expanders.integers.diagonals import Diagonals
from certlang.families.lineq import LinEq
from certlang.families.sets import SetFamily
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.values.text import counted, show


def difference_lift(problem: SetFamily, form: Diagonals, prover: Prover) -> Proof | Refutation:
    """The diagonals x - y in D hold no corner exactly if D holds no progression.

    Proof. A corner of side t lies on the diagonals d - t, d and d + t. Conversely, if three such
    diagonals meet the grid, the first point of the middle one is the vertex of a corner in it.
    """
    outcome = prover.prove(LinEq(1, 1, 2 * form.n + 1), form.differences)
    if isinstance(outcome, Proof):  # suffices
        summary = f"{counted(form.differences.size(), 'diagonal')} with no three evenly spaced"
        return Proof("difference lift", summary, (outcome,), size=form.size())
    low, middle, high = sorted(outcome.points)
    x, y, side = max(middle, 0), max(-middle, 0), high - middle
    refutation = problem.refutation([(x, y), (x + side, y), (x, y + side)])
    refutation.message += (
        f"; they lie on the diagonals {show(middle)}, {show(high)} and {show(low)}"
    )
    refutation.facts["diagonals"] = (middle, high, low)
    return refutation
