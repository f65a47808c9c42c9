"""Schemes for matrix products, and their Kronecker products."""

from __future__ import annotations

from fractions import Fraction
from functools import cache, partial
from math import lcm, prod
from typing import Any

import numpy as np

from certlang.expanders.sequences.schemes import Scheme, SchemeProduct
from certlang.families.matmul import MatMul
from certlang.lean.checks import BY_KERNEL, Check, NoTheorem, cheapest
from certlang.lean.source import Declaration, Part, lemma, term
from certlang.values.types import Array


def scheme(problem: MatMul, form: Any) -> Declaration:
    ring = _Ring(problem)

    def listed() -> Declaration:
        ring.check(problem.shape, form.size())
        return ring.proof(form.listed())

    return cheapest([partial(ring.product, form), listed])


class _Ring:
    def __init__(self, problem: MatMul) -> None:
        field = problem.over
        if problem.complex or (field and field.degree > 1):
            name = field or "the Gaussian rationals"
            raise NoTheorem(f"Lean has no statement for schemes over {name}")
        self.prime = field.order if field else None
        self.is_rational = problem.rational and not field
        self.claim, self.soundness = (
            (term("HasModularScheme", field.order), "MatMul.modular")
            if field
            else ("HasRationalScheme", "MatMul.rational")
            if problem.rational
            else ("HasScheme", "MatMul.integral")
        )

    def check(self, shape: tuple[int, int, int], rank: int) -> Check:
        n, m, p = shape
        slowdown = (15, 3) if self.is_rational else (1, 1)
        entries = rank * (n * m + m * p + n * p)
        return Check(prod(shape) ** 2 * rank, 25 * slowdown[0], 600 * slowdown[1], entries)

    def proof(self, scheme: Scheme) -> Declaration:
        check = self.check(scheme.shape, scheme.size())
        rows = np.hstack([part.reshape(len(part), -1) for part in scheme.parts]).tolist()
        if self.is_rational:
            scales = [lcm(*(entry.denominator for entry in row)) for row in rows]
            rows = [[s, *(int(s * e) for e in row)] for s, row in zip(scales, rows, strict=True)]
        statement = term(self.claim, *scheme.shape, scheme.size())
        return check.proves(statement, self.soundness, check.integers("products", rows))

    def product(self, form: Any) -> Declaration | None:
        if not isinstance(form, SchemeProduct):
            return None
        factor_proof = cache(lambda factor: self.proof(self._normalised(factor)))
        first = form.factors[0]
        proof, sizes = factor_proof(first), [*first.shape, first.size()]
        rule = self.claim.split()[0] + ".kronecker"
        for factor in form.factors[1:]:
            sizes = [a * b for a, b in zip(sizes, (*factor.shape, factor.size()), strict=True)]
            joined: Part = (rule, proof, factor_proof(factor))
            claim = (self.claim,)
            proof = lemma(term(self.claim, *sizes), "computedScheme", claim, joined, BY_KERNEL)
        return proof

    def _normalised(self, factor: Scheme) -> Scheme:
        """A factor computes some multiple of the product, and the multiples cancel in the whole."""
        U, V, W = (part.astype(object) for part in factor.parts)
        multiple = (U[:, 0, 0] * V[:, 0, 0] * W[:, 0, 0]).sum()
        if self.prime:
            divided: Array = W * pow(multiple, -1, self.prime) % self.prime
        else:
            divided = W * (1 / Fraction(multiple) if self.is_rational else multiple)
        return Scheme([U, V, divided])
