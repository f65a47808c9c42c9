"""Schur templates, after Abbott and Hanson, Rowley, and Bengone and others."""

from __future__ import annotations

from itertools import islice

import numpy as np

from certlang.expanders.sequences.colouring import colouring_of
from certlang.expanders.sequences.template import Template
from certlang.families.kernels.sums import first_sum
from certlang.families.schur import Coloured, Schur
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.values.text import counted, show

_WHAT = "testing a template"


def template(problem: Schur, form: Template, prover: Prover) -> Proof | Refutation | None:
    """A template is valid if its base is, its offsets add exactly, and its new colours start well.

    Proof. In a colour of the base, (wi + u) + (wj + v) = wl + t makes u + v = t, and so i + j = l.
    In a new colour, take the width off a summand and off the sum until both summands are at most
    the head plus the width.
    """
    start = min(form.length, 2 * (len(form.head) + form.width))
    charge(300 * start, _WHAT)
    later = range(len(form.head) + 1, start + 1)
    indices = [*form.head, *(form.class_of.get(x % form.width, -1) for x in later)]
    found = first_sum(np.array(indices[:start], np.int64) + 1)
    if found is not None:  # hypothesis
        return problem.refutation(*found, form.colour_of(found[0]))

    charge(len(form.offsets) ** 2 * (200 + max(map(abs, form.offsets)).bit_length()), _WHAT)
    sums = {u + v for u in form.offsets for v in form.offsets}
    if any(form.offset_of.get(total % form.width, total) != total for total in sums):  # hypothesis
        return None
    below = _decide_base(problem, form, prover)
    if isinstance(below, Refutation):  # hypothesis
        return _lifted(problem, form, below)
    summary = f"width {show(form.width)}, adding {counted(len(form.classes), 'colour')}"
    return Proof("template", summary, (below,), size=form.length)


def _decide_base(problem: Schur, form: Template, prover: Prover) -> Proof | Refutation:
    """Templates are decided from the innermost out, so that deep ones need no deep stack."""
    waiting, level = [], form.base
    while isinstance(level, Template) and (template, level) not in prover.memo:
        prover.memo[template, level] = True
        waiting.append(level)
        level = level.base
    charge(1000 * len(waiting), _WHAT)
    for each in reversed(waiting):
        prover.prove(problem, each)
    below = form.base
    return prover.prove(
        problem, below if isinstance(below, Template) else Coloured(colouring_of(below))
    )


def _lifted(problem: Schur, form: Template, below: Refutation) -> Refutation | None:
    """The base's i + j = l gives a sum in the template, unless its numbers all miss the range."""
    i, j, _ = below.points
    offsets = set(form.offsets)
    for u in form.offsets:
        charge(len(offsets) * (300 + form.length.bit_length()), _WHAT)
        for v in form.offsets:
            x, y = sorted((form.width * i + u, form.width * j + v))
            if u + v in offsets and len(form.head) < x and x + y <= form.length:  # suffices
                refutation = problem.refutation(x, y, form.colour_of(x))
                refutation.message += f"; this comes from {show(i)} + {show(j)} in the base"
                refutation.facts["in_base"] = below.points
                return refutation
    return None


def first_numbers(problem: Schur, form: Template, prover: Prover) -> Refutation | None:
    """A template that its rule cannot decide may be refuted by its first numbers."""
    for block in islice(form.blocks(), 1):
        if len(block) < form.length:
            outcome = problem.test(Coloured(colouring_of(block)))
            return outcome if isinstance(outcome, Refutation) else None
    return None
