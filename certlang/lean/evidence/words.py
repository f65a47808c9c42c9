"""Caps, progression-free sets and Shannon codes."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from certlang.expanders import base
from certlang.expanders.codes.span import Span
from certlang.expanders.sets.difference import Difference
from certlang.expanders.sets.intersection import Intersection
from certlang.expanders.sets.product import Product
from certlang.expanders.sets.union import Union
from certlang.families.apfree import ApFree, Capset
from certlang.families.shannon import Shannon
from certlang.lean.checks import BY_KERNEL, Check, cheapest
from certlang.lean.evidence import blocks
from certlang.lean.evidence.disjoint import Algebra
from certlang.lean.evidence.quadrics import surface
from certlang.lean.source import Declaration, Part, lemma, term
from certlang.values.form import Form


def cap(problem: Capset, form: Form) -> Declaration:
    code = _Codes(3, is_cycle=False).proof(form, problem.d)
    return lemma(term("HasCap", problem.d, form.size()), "HasCode.cap", code)


def progression_free(problem: ApFree, form: Form) -> Declaration:
    code = _Codes(problem.q, is_cycle=False).proof(form, problem.n)
    statement = term("HasProgressionFreeSet", problem.q, problem.n, form.size())
    return lemma(statement, "HasCode.progressionFree", code)


def shannon(problem: Shannon, form: Form) -> Declaration:
    code = _Codes(problem.q, is_cycle=True).proof(form, problem.d)
    return lemma(term("HasShannonCode", problem.q, problem.d, form.size()), "HasCode.shannon", code)


class _Codes:
    """Proofs of `HasCode` for one alphabet. A factor that is used twice is proved once."""

    def __init__(self, q: int, is_cycle: bool) -> None:
        self.q, self.is_cycle = q, is_cycle
        self.alphabet = term(("cycle" if is_cycle else "progressions", q))
        self.layout = blocks.Layout(Algebra())
        self.proof = cache(self._proof)

    def _proof(self, form: Form, width: int) -> Declaration:
        statement = term("HasCode", self.alphabet, width, form.size())
        if isinstance(form, Product) and form.factors and form.size():
            return self._product(statement, form)
        ways = [partial(way, statement, form, width) for way in (self._structure, self._listed)]
        return cheapest(ways)

    def _product(self, statement: str, form: Product) -> Declaration:
        parts: list[Part] = []
        for factor, power in form.factors:
            part = self.proof(factor, base.filled_shape(factor).width)
            parts.append(("HasCode.power", part, power) if power > 1 else part)
        while len(parts) > 1:  # by halves, to keep the term shallow
            paired = zip(parts[::2], parts[1::2], strict=False)
            parts = [*(("HasCode.product", a, b) for a, b in paired), *parts[len(parts) & ~1 :]]
        return lemma(statement, "HasCode.computed", parts[0], BY_KERNEL)

    def _structure(self, statement: str, form: Form, width: int) -> Declaration | None:
        if isinstance(form, Span):
            return _subgroup(statement, form, self.q) if self.is_cycle else None
        if not isinstance(form, (Union, Difference, Intersection)):
            return None if self.is_cycle else surface(statement, form, self.q)
        # For even q, the words x, y, x of two terms may be related, which a block does not allow.
        if (self.is_cycle or self.q % 2) and (words := self.layout.algebra.of_form(form)):
            return self._blocks(statement, self.layout.block((words,)))
        return None

    def _listed(self, statement: str, form: Form, width: int) -> Declaration:
        size = form.size()
        blocks.check_of(blocks.search_steps(size, self.q, width, self.is_cycle), size * width)
        rows = sorted(form.points().array.tolist())
        return self._blocks(statement, blocks.Block([None] * width, [rows]))

    def _blocks(self, statement: str, root: blocks.Block) -> Declaration:
        return blocks.proof(root, statement, self.alphabet, self.q, self.is_cycle)


def _subgroup(statement: str, span: Span, q: int) -> Declaration | None:
    """The pivots of the reduced rows are the free entries, which Lean's words have first."""
    rows, pivots = span.echelon.rows, list(span.echelon.pivots)
    if span.modulus != q or any(order != q for order in span.orders):
        return None
    checks = np.delete(rows, pivots, axis=1).T
    check = Check(3 ** len(pivots) * (len(pivots) + 1), 200, 1000, checks.size)
    return check.proves(statement, "Subgroup.sound", len(pivots), check.naturals("checks", checks))
