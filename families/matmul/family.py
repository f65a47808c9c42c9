"""The problem, and the ring that its coefficients lie in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from certlang.algebra.gaussian import Gaussian
from certlang.expanders.sequences.schemes import (
    Scheme,
    SchemeProduct,
    Shape,
    matrix_shapes,
    read_scheme,
    read_triple,
)
from certlang.families import register
from certlang.families.answers import objects
from certlang.families.matmul.brent import first_wrong_coefficient, wrong_coefficient
from certlang.families.matmul.gaussian import has_complex_entries, read_complex_scheme, shape_of
from certlang.problems.family import Family, Rule, require_integer
from certlang.problems.figures import Figure, Logarithm
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.form import Form, Kind
from certlang.values.points import flatten
from certlang.values.text import counted, show
from certlang.values.types import STEPS_PER_MEMBER, Array, Value, kind_of, members

if TYPE_CHECKING:
    from certlang.algebra.fields import Field

COMPLEX_HINT = "for complex coefficients, add `complex=True`"
_READING = "reading the coefficients"


@dataclass(frozen=True)
class MatMul(Family):
    """Triples (U, V, W) with AB = the sum of (U . A)(V . B) W, for A n by m and B m by p."""

    n: int
    m: int
    p: int
    over: Field | None = None
    rational: bool = False
    complex: bool = False

    name = "matmul"
    takes = frozenset({Kind.TABLES, Kind.SET})
    answer = objects.Scheme("n", "m", "p")
    task = (
        "Multiply a {n} x {m} matrix A by a {m} x {p} matrix B with as few products as you can. A "
        "triple (u, v, w) adds (u . A)(v . B) w to the result C; A, B and C are flattened row by "
        "row, and C is not transposed. The triples together must give C = AB exactly."
    )
    example = (
        "problem matmul(n=2, m=2, p=2)\n"
        "unit(i, j) = [[int((r, c) == (i, j)) for c in 0..1] for r in 0..1]\n"
        "answer [(unit(i, j), unit(j, k), unit(i, k)) for i, j, k in product(0..1, repeat=3)]"
    )
    helpers = ("kronecker", "matrix", "transpose")
    proved_forms = ("kronecker",)
    sense = "min"

    def __post_init__(self) -> None:
        for side in "nmp":
            require_integer(self, side, 1)
        for option in ("rational", "complex"):
            if type(value := getattr(self, option)) is not bool:
                message = f"matmul needs {option} to be True or False, but it is {show(value)}"
                raise Malformed("bad-parameter", message)
            if value and self.over is not None:
                raise Malformed("bad-parameter", f"matmul takes `over` or `{option}`, but not both")
        if self.over is not None and not hasattr(self.over, "characteristic"):
            message = f"matmul needs over to be a field such as GF(2), but it is {show(self.over)}"
            raise Malformed("bad-parameter", message)

    @property
    def shape(self) -> Shape:
        return self.n, self.m, self.p

    @classmethod
    def infer(cls, answer: Value, known: Mapping[str, Value]) -> dict[str, Value]:
        triples = members(answer)
        if not triples:
            return {}
        first = read_triple(triples[0])
        found: dict[str, Value] = dict(zip("nmp", shape_of(first), strict=True))
        if "over" in known or known.get("complex"):
            return found
        if has_complex_entries(first):
            return found | {"complex": True}
        has_fractions = any(Fraction in map(type, flatten(triple)) for triple in triples)
        return found | {"rational": True} if has_fractions else found

    def statement(self, latex: bool = False) -> str:
        numbers = "rationals" if self.rational else "integers"
        numbers = f"elements of {self.over}" if self.over else numbers
        if self.complex:
            numbers = "complex numbers with rational parts, each written as a pair (re, im)"
        return f"{super().statement()} The coefficients are {numbers}."

    def figure(self, objective: int) -> Figure | None:
        volume = self.n * self.m * self.p
        return Logarithm("the exponent", objective, volume, 3) if volume > 1 else None

    def coerce(self, value: Value) -> Form:
        if isinstance(value, Scheme) and value.shape == self.shape and value.field is None:
            return self._in_ring(value)
        read = read_complex_scheme if self.complex else read_scheme
        if isinstance(value, Form):
            from certlang.expanders.sequences.kronecker import Kronecker

            if isinstance(value, Kronecker):
                product = self._product(value.read_factors(read))
                product.name = value.name
                return product
        try:
            return self._in_ring(read(value, self.shape))
        except Malformed as fault:
            is_listed = isinstance(value, (list, tuple, np.ndarray)) and np.iterable(value)
            first = value[0] if is_listed and len(value) else None
            if not self.complex and np.iterable(first) and has_complex_entries(first):
                fault.hint = COMPLEX_HINT
            raise

    def _product(self, factors: list[Scheme]) -> Form:
        product = SchemeProduct(factors)
        if product.shape != self.shape:
            message = f"the product is a scheme for {show(product.shape)}, not {show(self.shape)}"
            raise Malformed("wrong-shape", message)
        try:
            in_ring = {factor: self._in_ring(factor) for factor in product.powers}
        except Malformed as fault:
            if fault.code != "not-integer":
                raise
            return self._in_ring(product.listed())  # fractions in the factors may cancel
        return SchemeProduct([in_ring[factor] for factor in factors])

    def _in_ring(self, scheme: Scheme) -> Scheme:
        converted = Scheme([self._coefficients(part) for part in scheme.parts], self.over)
        converted.name = scheme.name
        return converted

    def _coefficients(self, entries: Array) -> Array:
        field = self.over
        if entries.dtype != object and field is None:
            return entries
        if entries.dtype != object and field is not None and field.dtype is np.int64:
            charge(5 * entries.size, _READING)
            if field.degree > 1:
                doubtful = entries[(entries >= field.characteristic) & (entries < field.order)]
                for entry in doubtful[:1].tolist():
                    raise _residue_or_element(entry, field)
            return entries % field.characteristic
        charge(4 * STEPS_PER_MEMBER * entries.size, _READING)
        numbers = [self._coefficient(entry) for entry in entries.ravel().tolist()]
        return np.array(numbers, object if field is None else field.dtype).reshape(entries.shape)

    def _coefficient(self, entry: Value) -> Value:
        if isinstance(entry, int):
            if self.over is not None and self.over.characteristic <= entry < self.over.order:
                raise _residue_or_element(entry, self.over)
            return entry if self.over is None else self.over.residue(entry)
        if isinstance(entry, Fraction):
            if self.rational or self.complex:
                return entry
            hint = None if self.over else "for rational coefficients, add `rational=True`"
            raise Malformed("not-integer", f"the coefficient {show(entry)} is no integer", hint)
        if isinstance(entry, Gaussian):
            if self.complex:
                return entry
            raise Malformed("wrong-type", f"the coefficient {entry} is complex", COMPLEX_HINT)
        if self.over is not None and hasattr(entry, "field"):
            return self.over.number_of(entry)
        raise Malformed(
            "wrong-type",
            f"the coefficient {show(entry)} is {kind_of(entry)}",
            f"add `over={entry.field}` to the problem" if hasattr(entry, "field") else None,
        )

    def rules(self, form: Form) -> Sequence[Rule]:
        return (register.SCHEME_PRODUCT,) if isinstance(form, SchemeProduct) else ()

    def baseline(self) -> int:
        return prod(self.shape)

    def cost(self, form: Form) -> int:
        sizes = list(map(prod, matrix_shapes(self.shape)))
        return form.size() * (10 * sum(sizes) + prod(sizes) // 100)

    def test(self, form: Any) -> Proof | Refutation:
        found = first_wrong_coefficient(form.listed())
        if found is not None:
            return wrong_coefficient(*found, self.over)
        equations = counted(prod(self.shape) ** 2, "equation")
        summary = f"{counted(form.size(), 'triple')} for {show(self.shape)}, {equations} tested"
        return Proof("expansion", summary, size=form.size())

    def listing(self, form: Any) -> Iterator[list[Value]]:
        """Flat triples. An element of a prime field is given as an integer."""
        parts = [part.reshape(len(part), -1, *part.shape[3:]) for part in form.listed().spelled()]
        charge(STEPS_PER_MEMBER * sum(part.size for part in parts) // 3, "listing triples")
        if self.over is not None and self.over.degree > 1:
            parts = [np.frompyfunc(self.over.element, 1, 1)(part) for part in parts]
        yield list(map(list, zip(*(part.tolist() for part in parts), strict=True)))


def _residue_or_element(number: int, field: Value) -> Malformed:
    return Malformed(
        "two-readings",
        f"the coefficient {show(number)} could be the element of {field} with that number, "
        f"or be taken modulo {show(field.characteristic)}",
        "write an element as F(x)",
    )
