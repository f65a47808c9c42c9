"""A subset of a valid set is valid, and a set that holds a forbidden tuple is not."""

from __future__ import annotations

from typing import Any

import numpy as np

from certlang.expanders import base
from certlang.expanders.sets.coefficients import Coefficients, over_prime
from certlang.expanders.sets.intersection import Intersection
from certlang.expanders.sets.interval import Interval
from certlang.expanders.sets.subset import Subset
from certlang.families.sets import SetFamily, rows_of
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import current
from certlang.runtime.errors import Undecided
from certlang.values.form import Form
from certlang.values.points import Points, point_rows

_SAMPLE_POINTS = 512
_SAMPLE_WIDTH = 10_000
_SAMPLE_STEPS = 200_000_000


def subset(problem: Any, form: Form, prover: Prover) -> Proof | Refutation | None:
    """Decide a set that the form is cut from. Its witness counts only if it survives the cut."""
    cut = form.inner if isinstance(form, Coefficients) else form
    if not isinstance(cut, Subset) or base.is_empty(form):
        return None
    supersets = cut.terms if isinstance(cut, Intersection) else (cut.source,)
    if isinstance(form, Coefficients):  # a term of integers is shorter once it is rewritten
        rewritten = [over_prime(term, form.prime) for term in supersets]
        supersets = tuple(t for t in rewritten if base.filled_shape(t).width == problem.length)
    for whole in sorted(supersets, key=lambda term: term.bound()):
        if isinstance(whole, Points):
            return None
        if isinstance(whole, Interval):
            continue
        if not problem.admits(whole):  # hypothesis
            continue
        try:
            outcome = prover.prove(problem, whole)
        except Undecided as stop:
            if stop.code == "clock" or len(supersets) == 1:
                raise
            continue
        if isinstance(outcome, Proof):  # suffices
            summary = f"part of {whole}, which has the property"
            return Proof("subset", summary, (outcome,), size=form.size())
        if not base.holds(form, Points(*point_rows(list(outcome.points)))).all():  # hypothesis
            continue
        return outcome
    return None


def sample(problem: SetFamily, form: Form, prover: Prover) -> Refutation | None:
    """A form that is too large to test may still be refuted by its first few points."""
    budget = current()
    try:
        if problem.length > _SAMPLE_WIDTH or problem.cost(form) <= budget.left:
            return None
        with budget.capped(_SAMPLE_STEPS):
            block = next(form.blocks(), np.zeros((0, 0)))
            rows = rows_of(Points(block[:_SAMPLE_POINTS]))
            found = problem.fault(rows) if len(rows) > 1 else None
    except Undecided as stop:
        if stop.code == "clock":
            raise
        return None
    return None if found is None else problem.refute(form, found)
