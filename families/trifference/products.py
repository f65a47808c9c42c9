"""Products, of which only padded codes are trifferent; and unions of them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.sets.product import Product
from certlang.families.trifference.family import Trifference
from certlang.families.trifference.triples import triple_refutation
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.values.form import Form
from certlang.values.text import counted
from certlang.values.types import Array


def product(problem: Trifference, form: Product, prover: Prover) -> Proof | Refutation:
    """A product is trifferent exactly when one factor is, and each other has a single word.

    Proof. A single word separates nothing. If two factors have words a, a' and b, b', then
    ab, a'b and ab' show two symbols at most in every coordinate.
    """
    charge(1000 * len(form.factors), "reading a product")
    real: list[tuple[Form, int]] = []  # factors of two words or more, and where they start
    start = 0
    for factor, power in form.factors:
        width = base.filled_shape(factor).width
        if factor.size() > 1:
            real += [(factor, start + copy * width) for copy in range(min(power, 2))]
        start += width * power
    if not real:
        return Proof("product", "one word", size=1)
    if len(real) > 1:  # hypothesis
        (left, left_start), (right, right_start) = real[:2]
        parts = [(_two_words(left)[[0, 1, 0]], left_start)]
        parts.append((_two_words(right)[[0, 0, 1]], right_start))
        return _refutation(form, parts, problem.m)
    ((factor, start),) = real
    width = base.filled_shape(factor).width
    found = prover.prove(problem.resized(width), factor)
    if isinstance(found, Refutation):  # hypothesis
        return _refutation(form, [(np.array(found.points), start)], problem.m)
    summary = f"one code, padded by {counted(problem.n - width, 'fixed coordinate')}"
    return Proof("product", summary, (found,), factor.size())


def _two_words(form: Form) -> Array:
    words: list[Array] = []
    for piece in base.pieces(form):
        words += list(piece.array[:2])
        if len(words) > 1:
            break
    return np.array(words)


def _refutation(form: Product, parts: list[tuple[Array, int]], m: int) -> Refutation:
    """Three words of the product that are these parts from these coordinates on, and else equal."""
    layout.charge_rows(12, base.filled_shape(form).width, "writing out three words", 30)
    words = np.array([base.some_member(form)] * 3, np.int64)
    for part, start in parts:
        words[:, start : start + part.shape[1]] = part
    return triple_refutation(words, m)


def unseparated_union(problem: Trifference, form: Form, prover: Prover) -> Refutation | None:
    """Words that are separated nowhere are not separated m times. The converse is false."""
    found = prover.prove(replace(problem, m=1), form)
    if isinstance(found, Proof):  # hypothesis
        return None
    return problem.refute(form, found.points)
