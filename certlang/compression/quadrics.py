"""Zero sets and graphs of quadratic polynomials over a prime field."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from certlang.algebra import linear
from certlang.algebra.fields import Field, field
from certlang.algebra.primes import is_prime
from certlang.compression.code import LOOSE, Code, call
from certlang.compression.rows import all_words, distinct, work
from certlang.compression.search import Search
from certlang.values.types import Array

_LARGEST_SPACE = 1 << 21
_WIDEST = 24
Monomial = tuple[int, ...]


def quadrics(search: Search, rows: Array, modulus: int | None) -> Iterator[Code]:
    count, width = rows.shape
    if modulus is None or modulus > 1 << 15 or not 1 < width <= _WIDEST or count < 8:
        return
    if search.depth > 2 or not is_prime(modulus):
        return
    over = field(modulus)
    arity = next((k for k in range(1, width) if 0.8 < count / modulus**k < 1.2), None)
    for attempt in range(4):  # a sample may hold one of a few exceptions
        size = len(_monomials(width, modulus)) * (3 if attempt == 0 else 1) + 12
        sample = rows[search.random.permutation(count)[:size]]
        code = _graph(search, rows, sample, arity, over) if arity else None
        code = code or _zero_set(search, rows, sample, over)
        if code is not None:
            yield code
        if code is not None or size >= count:
            return


def _monomials(count: int, prime: int) -> list[Monomial]:
    """Highest degree first. Modulo 2, a square is no different from its root."""
    pairs = combinations_with_replacement(range(count), 2)
    return [*(p for p in pairs if prime > 2 or p[0] != p[1]), *((i,) for i in range(count)), ()]


def _values(rows: Array, monomials: list[Monomial], prime: int) -> Array:
    work(len(monomials) * (len(rows) + 500), 10)
    return np.stack([rows[:, list(each)].prod(axis=1) % prime for each in monomials], axis=1)


def _graph(search: Search, rows: Array, sample: Array, arity: int, over: Field) -> Code | None:
    prime, monomials = over.order, _monomials(arity, over.order)
    known = len(monomials)
    reduced = linear.echelon(
        np.hstack([_values(sample, monomials, prime), sample[:, arity:]]), over
    )
    if reduced.pivots != tuple(range(known)):
        return None
    space, coefficients = all_words(arity, prime), reduced.rows[:, known:]
    made = np.hstack([space, over.matmul(_values(space, monomials, prime), coefficients)])
    function = _function(arity, monomials, coefficients.T, prime)
    code = call("paraboloid", function, f"over=GF({prime})", note="a paraboloid")
    return search.corrected(Code(code, in_field=True), made, rows, prime)


def _zero_set(search: Search, rows: Array, sample: Array, over: Field) -> Code | None:
    prime, width = over.order, rows.shape[1]
    if prime**width > _LARGEST_SPACE:
        return None
    monomials = _monomials(width, prime)
    equations = linear.null_space(_values(sample, monomials, prime)[:, ::-1], over)[:, ::-1]
    if not len(equations) or len(sample) - (len(monomials) - len(equations)) < 2:
        return None  # any so few points lie on these quadrics
    made, used = all_words(width, prime), []
    for equation in sorted(equations, key=np.count_nonzero):
        terms = [monomials[index] for index in np.flatnonzero(equation)]
        roots = over.matmul(_values(made, terms, prime), equation[equation != 0]) == 0
        if not roots.all():
            made = made[roots]
            used.append(equation)
    if len(made) > 1.5 * len(rows):
        return None
    function = _function(width, monomials, np.array(used), prime)
    code = call("quadric", function, f"over=GF({prime})", note="a quadric")
    return search.corrected(Code(code, in_field=True), distinct(made), rows, prime)


def _function(count: int, monomials: list[Monomial], polynomials: Array, prime: int) -> Code:
    names = "xyzw"[:count] if count <= 4 else "abcdefghijklmnopqrstuvwx"[:count]
    texts = [_polynomial(names, monomials, row, prime) for row in polynomials.tolist()]
    body = texts[0] if len(texts) == 1 else f"({', '.join(texts)})"
    return Code(f"lambda {', '.join(names)}: {body}", level=LOOSE, name="quadratic")


def _polynomial(names: str, monomials: list[Monomial], coefficients: list[int], prime: int) -> str:
    if not any(coefficients[:-1]):
        return str(coefficients[-1])  # a plain integer, which nothing would reduce
    text = ""
    for monomial, coefficient in zip(monomials, coefficients, strict=True):
        if coefficient:
            size = min(coefficient, prime - coefficient)
            factors = [names[index] for index in monomial]
            factors = [f"{factors[0]}^2"] if len(set(monomial)) < len(monomial) else factors
            factors = [str(size)] * (size != 1 or not monomial) + factors
            text += (" + " if size == coefficient else " - ") + "*".join(factors)
    return "-" * text.startswith(" -") + text[3:]
