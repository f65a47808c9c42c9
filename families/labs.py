"""Binary sequences of low autocorrelation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from certlang.families.answers import objects
from certlang.problems.family import Family, require_integer
from certlang.problems.verdict import Proof
from certlang.runtime.budget import charge, reserve
from certlang.runtime.errors import Malformed
from certlang.values.form import Form, Kind
from certlang.values.points import Points, as_points, point_rows
from certlang.values.text import counted, show
from certlang.values.types import Array, Exact, Value, is_set, kind_of, rational

_WHAT = "correlating the sequence"
_LONGEST = 1 << 30  # `correlations` is exact up to here
_LEAST_TRANSFORMED = 500
_SPELLINGS = "write 1 and -1, or 0 and 1, but not a mix"


class Signs(Form):
    """A sequence of 1 and -1, as the one point that it is."""

    kind = "a sequence of signs"
    member_kind = Kind.SEQUENCE

    def __init__(self, array: Array) -> None:
        self.array = array

    def expand(self) -> Points:
        return as_points(self.array[None])


def _are_signs(entries: Array) -> bool:
    if entries.dtype == object:
        return all(entry in (1, -1) for entry in entries.tolist())
    return not np.count_nonzero(np.abs(entries) - 1)


def _transform_steps(length: int) -> int:
    return 20_000 + 8 * length * length.bit_length()


def correlations(signs: Array) -> Array:
    """The autocorrelations at lags 1..N-1, for N up to 2^30.

    A correlation by floating-point transforms of length 2^k is off by less than about 13 k N
    units of 2^-53 (Percival 2003). That is below 2^-14 here, so rounding gives the integer.
    """
    length = len(signs)
    padded = 1 << (2 * length - 2).bit_length()
    charge(_transform_steps(length), _WHAT)
    reserve(40 * padded, _WHAT)
    if length < _LEAST_TRANSFORMED:  # sums of so few signs are exact in floats
        floats = np.zeros(2 * length - 1, np.float32)
        floats[:length] = signs
        return np.correlate(floats[1:], floats[:length]).astype(np.int64)
    spectrum = np.fft.rfft(signs.astype(np.float64), padded)
    sums = np.fft.irfft(spectrum * spectrum.conj(), padded)[1:length]
    return np.rint(sums).astype(np.int64)


def energy(signs: Array) -> int:
    length, exact = len(signs), correlations(signs)
    step = (1 << 62) // length**2  # so many squares cannot overflow
    total = 0
    for start in range(0, length, step):
        part = exact[start : start + step]
        total += int(part.dot(part))
    return total


@dataclass(frozen=True)
class Labs(Family):
    """Any N signs. The objective is the merit factor, N^2 over twice their energy."""

    N: int

    name = "labs"
    takes = frozenset({Kind.SEQUENCE})
    answer = objects.Signs("N")
    task = (
        "Find a sequence s of {N} signs, each 1 or -1, with as high a merit factor N^2 / (2E) as "
        "you can. E is the sum of C_j^2 over j = 1..N-1, where C_j is the sum of s_i s_(i+j), "
        "without wrapping around."
    )
    example = "problem labs(N=11)\nanswer [jacobi(i + 3, 11) or 1 for i in range(N)]"
    helpers = ("jacobi",)

    def __post_init__(self) -> None:
        require_integer(self, "N", 1, _LONGEST)
        if self.N == 1:
            message = "a single sign has no autocorrelation, so its merit factor is infinite"
            raise Malformed("infinite-objective", message, "labs needs N to be at least 2")

    def coerce(self, value: Value) -> Form:
        entries = _entries(value)
        if len(entries) != self.N:
            message = f"the sequence has {counted(len(entries), 'entry', 'entries')}, not {self.N}"
            raise Malformed("wrong-length", message)
        charge(4 * len(entries), "reading the sequence")
        if _are_signs(entries):
            return Signs(entries.astype(np.int64, copy=False))
        ones, minus, zeros = entries == 1, entries == -1, entries == 0
        if (ones | zeros).all():
            return Signs(np.where(ones, -1, 1))
        stray = ~(ones | minus | zeros)
        if stray.any():
            index = int(stray.argmax())
            message = f"entry {index} is {show(entries[index])}, which is no sign and no bit"
            raise Malformed("bad-symbol", message, _SPELLINGS)
        message = f"entry {zeros.argmax()} is 0, a bit, but entry {minus.argmax()} is -1, a sign"
        raise Malformed("bad-symbol", message, _SPELLINGS)

    def test(self, form: Form) -> Proof:
        return Proof("expansion", f"{counted(self.N, 'sign')}, correlated at every lag")

    def cost(self, form: Form) -> int:
        return _transform_steps(self.N)

    def objective(self, form: Any) -> Exact:
        return rational(Fraction(self.N**2, 2 * energy(form.array)))

    def listing(self, form: Any) -> Iterator[Array]:
        yield form.array


def _entries(value: Value) -> Array:
    """The entries of a list, or of text such as `+--+` or `0110`."""
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind == "i":
        return value
    if isinstance(value, str):
        charge(5 * len(value), "reading the sequence")
        text = "".join(value.split())
        if text and not text.strip("+-"):
            return np.where(np.frombuffer(text.encode(), np.uint8) == ord("+"), 1, -1)
        value = [text]
    elif is_set(value):
        raise Malformed("wrong-type", f"expected a sequence of signs, but found {kind_of(value)}")
    rows, fields = point_rows(value)
    if min(rows.shape) > 1:
        message = f"expected one sequence, but found {len(rows)} of length {rows.shape[1]}"
        raise Malformed("wrong-shape", message)
    for field in set(fields) - {None}:
        if field is not None and field.order != 2:
            raise Malformed("wrong-type", f"an element of {field} is no sign", _SPELLINGS)
    return rows.ravel()
