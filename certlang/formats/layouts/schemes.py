"""Multiplication schemes: triples of matrices or u, v, w arrays, with W either way round."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from certlang.algebra.gaussian import Gaussian, from_pairs, is_complex
from certlang.expanders.sequences.schemes import Scheme
from certlang.formats import nested
from certlang.formats.infer import scheme_shape
from certlang.formats.layouts import products
from certlang.formats.notations import uncommented
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows
from certlang.formats.table import Table
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Malformed
from certlang.values.types import Array, Value

_CAPTION = re.compile(r"(?m)^[ \t]*+[UVWuvw][ \t]*+[:=]?[ \t]*+$(?=\s*+[-0-9])")
_PAIRS = "read each pair as the real and the imaginary part of a coefficient"
_PRIME = 1_000_033  # three residues multiply within int64
_I = pow(5, _PRIME // 4, _PRIME)  # its square is -1


class _Layout(NamedTuple):
    """One way to read the data: U, V and W as (products, n, m), (., m, p) and (., n, p)."""

    factors: Sequence[Array]
    notes: tuple[str, ...]

    @property
    def has_pairs(self) -> bool:
        return _PAIRS in self.notes

    @property
    def shape(self) -> tuple[int, int, int]:
        return (*self.factors[0].shape[1:], self.factors[1].shape[2])

    def fits(self, reading: Reading) -> bool:
        """Whether it has those of n, m and p that the caller gave."""
        wanted = map(reading.size, "nmp")
        return all(size in (None, own) for size, own in zip(wanted, self.shape, strict=True))


def read_text(text: str, key: str | None, reading: Reading) -> Value | None:
    if key is not None:
        return None
    text = products.TIMES.sub("*", uncommented(text))
    if (start := text.find("TriadSet(")) >= 0:
        end = re.compile(r"[:;]|\Z").search(text, start)
        items, where = nested.load_lists(text[: end.start() if end else None], start)
        reading.note("read the TriadSet, and no other Maple statement")
        return triples(Rows(items, reading, where))
    if ")*(" not in text and not (products.ENTRY.search(text) and ("(" in text or "*" in text)):
        return triples(Table(_CAPTION.sub("", text), reading)) if _CAPTION.search(text) else None
    return _best(_padded(products.factors(text, reading)), reading)


def read_object(fields: dict[str, Value], reading: Reading) -> Value | None:
    named = {key.lower(): value for key, value in fields.items()}
    letters = next((each for each in ("uvw", "abc") if named.keys() >= set(each)), None)
    if letters is None:
        return None
    factors = []
    for letter in letters:
        rows = named[letter]
        if not isinstance(rows, (list, np.ndarray)) or getattr(rows, "ndim", 1) < 1:
            raise Malformed("wrong-type", f"expected a list of rows under the key {letter}")
        factors.append(Rows(rows, reading, f"row {{}} of {letter}".format).grid())
    if named.get("z2") is True and reading.is_open:
        from certlang.algebra.fields import field

        reading.fix("over", field(2))
    reading.note("read the arrays {}, {} and {}".format(*letters))
    return _best(_from_arrays(factors), reading)


def triples(rows: Rows) -> Value:
    reading = rows.reading
    if not len(rows):
        return []
    first = rows.first()
    if isinstance(first, str) and products.ENTRY.search(first) and (lines := rows.words()):
        return _best(_padded(products.factors("\n".join(lines), reading)), reading)
    if isinstance(rows, Table) and (blocks := _from_paragraphs(rows)):
        reading.note("read the three blocks of rows as U, V and W")
        return _best(blocks, reading)
    if not (isinstance(first, list) and first and isinstance(first[0], list)):
        return _best(_from_table(rows.matrix("product"), reading), reading)
    items, faults = rows.cells(), []
    layouts: list[_Layout] = []
    for attempt in (_each_a_triple, _each_a_factor):
        try:
            layouts += attempt(items, rows)
        except Malformed as error:
            faults.append(error)
    if faults and not layouts:
        raise faults[0]
    return _best(layouts, reading)


def _each_a_triple(items: list[Value], rows: Rows) -> Iterator[_Layout]:
    for index, item in enumerate(items):
        if type(item) is not list or len(item) != 3:
            raise Malformed("wrong-shape", f"{rows.where(index)} is not a triple U, V, W")
    parts = ([item[place] for item in items] for place in range(3))
    factors = [Rows(part, rows.reading, rows.where).grid() for part in parts]
    for entries, notes in _as_numbers(factors):
        yield from _oriented(entries, *notes)


def _as_numbers(factors: Sequence[Array]) -> Iterator[tuple[Sequence[Array], tuple[str, ...]]]:
    """The arrays as they are, and then with a last axis of length 2 as complex numbers."""
    yield factors, ()
    if all(factor.ndim > 2 and factor.shape[-1] == 2 for factor in factors):
        with suppress(Malformed):  # elements of a field, say
            yield list(map(from_pairs, factors)), (_PAIRS,)


def _each_a_factor(items: list[Value], rows: Rows) -> Iterator[_Layout]:
    if len(items) != 3 or not all(type(item) is list for item in items):
        return iter(())
    places = (f"row {{}} of {letter}".format for letter in "UVW")
    grids = [
        Rows(item, rows.reading, where).grid() for item, where in zip(items, places, strict=True)
    ]
    return _from_arrays(grids)


def _from_arrays(factors: Sequence[Array]) -> Iterator[_Layout]:
    for entries, notes in _as_numbers(factors):
        yield from _oriented(entries, *notes)
        moved = [np.moveaxis(factor, -1, 0) for factor in entries]
        yield from _oriented(moved, *notes, "each product is a column")


def _from_paragraphs(table: Table) -> list[_Layout]:
    """U, V and W below each other, with blank lines, comments or captions between them."""
    breaks = (np.flatnonzero(np.diff(table.lines) > 1) + 1).tolist()
    if len(breaks) != 2:
        return []
    cells, grids = table.cells(), []
    for start, stop in pairwise([0, *breaks, len(cells)]):
        places = list(map(table.where, range(start, stop)))
        grids.append(Rows(cells[start:stop], table.reading, places.__getitem__).grid())
    return [layout for layout in _from_arrays(grids) if layout.fits(table.reading)]


def _from_table(table: Array, reading: Reading) -> Iterator[_Layout]:
    """A row or a column for each product, with U, V and W one after another."""
    n, m, p = map(reading.size, "nmp")
    if n is None or m is None or p is None:
        message = "a table of coefficients does not show the sizes of the matrices"
        raise Malformed("bad-parameter", message, "give them, as in matmul(n=2, m=2, p=3)")
    readings: list[tuple[Array, tuple[str, ...]]] = [
        (table, ()),
        (table.T, ("each product is a column",)),
    ]
    if reading.params.get("complex") and table.shape[1] == 2 * (n * m + m * p + n * p):
        readings.append((from_pairs(table.reshape(len(table), -1, 2)), (_PAIRS,)))
    for rows, notes in readings:
        if rows.shape[1] == n * m + m * p + n * p:
            yield from _oriented(np.split(rows, [n * m, n * m + m * p], axis=1), *notes)


def _oriented(factors: Sequence[Array], *notes: str) -> Iterator[_Layout]:
    """The readings of flat or square factors with one product in each row."""
    count = len(factors[0])
    if not count or any(len(factor) != count or factor.ndim not in (2, 3) for factor in factors):
        return
    shape = scheme_shape([factor.size // count for factor in factors])
    if shape is None:
        return
    (n, m, p), (u, v, w) = shape, factors
    inputs = []
    if u.shape[1:] in ((n, m), (n * m,)) and v.shape[1:] in ((m, p), (m * p,)):
        inputs.append((u.reshape(count, n, m), v.reshape(count, m, p), notes))
    if u.ndim == v.ndim == 2:
        note = "U and V are flattened column by column"
        inputs.append((u.reshape(count, m, n).mT, v.reshape(count, p, m).mT, (*notes, note)))
    for u, v, said in inputs:
        if w.shape[1:] in ((n, p), (n * p,)):
            yield _Layout((u, v, w.reshape(count, n, p)), said)
        if w.shape[1:] in ((p, n), (n * p,)):
            note = "the third factor is indexed by the transpose of the product"
            yield _Layout((u, v, w.reshape(count, p, n).mT), (*said, note))


def _padded(factors: list[Array]) -> Iterator[_Layout]:
    """A faulty scheme may never mention the last row or column of a matrix."""
    u, v, w = (factor.shape[1:] for factor in factors)
    for (rows, columns), is_transposed in ((w, False), (w[::-1], True)):
        found = max(u[0], rows), max(u[1], v[0]), max(v[1], columns)
        if (rows > u[0] or columns > v[1]) and w != w[::-1] and (columns, rows) == (u[0], v[1]):
            continue
        n, m, p = found
        reserve(16 * len(factors[0]) * (n * m + m * p + n * p), "reading the scheme")
        shapes = (n, m), (m, p), (p, n) if is_transposed else (n, p)
        padded = [
            np.zeros((len(f), *shape), f.dtype) for f, shape in zip(factors, shapes, strict=True)
        ]
        for whole, factor in zip(padded, factors, strict=True):
            whole[:, : factor.shape[1], : factor.shape[2]] = factor
        yield from _oriented(padded)


def _best(layouts: Iterable[_Layout], reading: Reading) -> Value:
    """The reading that comes nearest to a scheme. The family then checks it like any other."""
    found = list(layouts)
    if not found:
        message = "the arrays do not have the shapes of a scheme"
        raise Malformed("wrong-shape", message, "U, V and W have n*m, m*p and n*p entries")
    fitting = [layout for layout in found if layout.fits(reading)]
    if not fitting:
        n, m, p = found[0].shape
        message = f"the scheme multiplies {n} by {m} with {m} by {p} matrices"
        raise Malformed("wrong-shape", message, f"its problem is matmul(n={n}, m={m}, p={p})")
    field, takes_complex = reading.params.get("over"), reading.params.get("complex")
    if not takes_complex:
        fitting = [layout for layout in fitting if not layout.has_pairs] or fitting
    best = fitting[0]
    if len(fitting) > 1:
        # A scheme read the wrong way round is at most half right; then the plain reading stands.
        best = max(fitting, key=lambda layout: max(_share_right(layout, field), 0.5))
    for note in best.notes:
        reading.note(note)
    if any(map(is_complex, best.factors)):
        if reading.is_open and field is None:
            for name, size in zip("nmp", best.shape, strict=True):
                reading.fix_size(name, size)
            reading.fix("complex", True)
        return Scheme(best.factors)
    if not (
        reading.is_open or reading.params.get("rational") or takes_complex or field is not None
    ):
        for factor in best.factors:
            rows = Rows(factor, reading, lambda index: f"product {index + 1}")
            rows.require_integers(factor, "to allow fractions, add rational=True to the problem")
    charge(300 * sum(factor.size for factor in best.factors), "reading the scheme")
    flat = [factor.reshape(len(factor), -1) for factor in best.factors]
    return list(zip(*(factor.tolist() for factor in flat), strict=True))


def _share_right(layout: _Layout, field: Value) -> float:
    """The share of the terms a_ij b_jk c_ik that the scheme gives once, modulo a prime."""
    prime = min(getattr(field, "characteristic", _PRIME), _PRIME)
    (n, m, p), count = layout.shape, len(layout.factors[0])
    charge(20 * count * n * m * p + 10_000 * n, "finding how the scheme is laid out")
    reserve(24 * count * m * p, "finding how the scheme is laid out")
    u, v, w = (_residues(factor, prime) for factor in layout.factors)
    terms = ((u[:, i, :, None] * v * w[:, i, None, :] % prime).sum(0) % prime for i in range(n))
    return sum(int((term == 1).sum()) for term in terms) / (n * m * p)


def _residues(factor: Array, prime: int) -> Array:
    if factor.dtype != object:
        return factor % prime
    charge(200 * factor.size, "finding how the scheme is laid out")
    residue = {
        x: (_residue(x.real, prime) + _I * _residue(x.imag, prime)) % prime
        if isinstance(x, (int, Fraction, Gaussian))
        else 0
        for x in set(factor.flat)
    }
    return np.array([residue[x] for x in factor.flat], np.int64).reshape(factor.shape)


def _residue(x: int | Fraction, prime: int) -> int:
    return x.numerator * pow(x.denominator, -1, prime) if x.denominator % prime else 0
