"""The rule for a Kronecker product of schemes."""

from __future__ import annotations

from fractions import Fraction
from math import prod
from typing import Any

from certlang.expanders.sequences.schemes import SchemeProduct, matrix_shapes
from certlang.families.matmul.brent import (
    CORNER,
    coefficient,
    first_wrong_coefficient,
    wrong_coefficient,
)
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.runtime.costs import bits, fraction_steps
from certlang.values.text import counted, show
from certlang.values.types import Value, rational


def kronecker_product(problem: Any, form: SchemeProduct, prover: Prover) -> Proof | Refutation:
    """A product computes AB exactly when each factor computes c AB, and the c multiply to 1.

    Proof. A coefficient of the product is a product of one coefficient from each factor, and so
    is the wanted one. Let c be a factor's coefficient at the corner cells, where 1 is wanted.
    Taking the corner in every factor shows that the c must multiply to 1. Taking it in all
    factors but one shows that this one must be c times what is wanted.
    """
    field = problem.over
    multiples = {factor: coefficient(factor, CORNER) for factor in form.powers}
    lengths = {f: bits(c.real) + bits(c.imag) - 1 for f, c in multiples.items() if c and not field}
    size = sum(length * form.powers[f] for f, length in lengths.items())
    charge(len(multiples) * fraction_steps(2 * size, 2 * size), "multiplying coefficients")
    whole = prod(_value(field, c) ** form.powers[factor] for factor, c in multiples.items())
    if whole != 1:  # hypothesis
        return wrong_coefficient(CORNER, _number(whole), field)
    premises = []
    for factor, multiple in multiples.items():
        found = first_wrong_coefficient(factor, multiple)
        if found is not None:  # hypothesis
            later = SchemeProduct(form.factors[form.factors.index(factor) + 1 :])
            strides = matrix_shapes(later.shape)
            cells = tuple((i * a, j * b) for (i, j), (a, b) in zip(found[0], strides, strict=True))
            ratio = _value(field, found[1]) / _value(field, multiple)
            return wrong_coefficient(cells, _number(ratio), field)
        result = "AB" if multiple == 1 else f"{show(_number(_value(field, multiple)))} times AB"
        summary = f"{counted(factor.size(), 'triple')} for {show(factor.shape)} compute {result}"
        premises.append(Proof("expansion", summary, size=factor.size(), name=factor.name))
    summary = f"{counted(len(form.factors), 'factor')}, a scheme for {show(form.shape)}"
    return Proof("kronecker product", summary, tuple(premises), form.size())


def _value(field: Any, number: Value) -> Value:
    if field is not None:
        return field.element(number)
    return Fraction(number) if isinstance(number, int) else number


def _number(value: Value) -> Value:
    return rational(value) if isinstance(value, Fraction) else getattr(value, "number", value)
