"""Long lists and sets whose members all have one shape, held as the rows of an array.

Long literals, a caller's arrays and the results of the column engine take this form. It is only
a way of storing: `unpacked` gives the same value as Python objects.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, repeat
from math import frexp, lcm
from typing import Any, TypeAlias

import numpy as np

from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.costs import divide_steps, fraction_steps, gcd_steps
from certlang.values.arrays import distinct_rows, row_keys
from certlang.values.containers import make_set
from certlang.values.points import point_rows
from certlang.values.types import Array, List, Packed, Set, Value, rational

Layout: TypeAlias = Any
"""The shape of a member. For a number it is int, bool, a field, or Fraction, which stands for any
real number. For a sequence it is its class with the layouts of its entries. A word is the class
str with an int, the code point, for each letter."""

LARGEST = 1 << 62  # every packed integer is smaller
_WHAT = "listing"

SPECIAL_TYPES: set[type] = set()
"""The types that no container holds: the packed ones, and the wide ones of the column engine."""


class PackedMembers(Packed):
    """What all ways of packing share."""

    layout: Layout
    derived: Any = None  # what the column engine has made of it
    _unpacked: List | Set | None = None
    _reads = 0

    def __init_subclass__(cls) -> None:
        SPECIAL_TYPES.add(cls)

    @abstractmethod
    def members(self) -> list[Value]:
        """The members as Python objects, in order."""

    @abstractmethod
    def part(self, places: slice | Array) -> PackedMembers:
        """The list of the members at these places."""

    def __iter__(self) -> Iterator[Value]:
        return iter(self.unpacked())

    def __contains__(self, value: Value) -> bool:
        return value in self.unpacked()

    def member(self, place: int) -> Value:
        """One member of a list. A long list is not unpacked for the first few."""
        self._reads += 1
        if self._unpacked is None and self._reads < len(self) // 32:
            return self.part(slice(place, place + 1)).unpacked()[0]  # type: ignore[index]
        return self.unpacked()[place]  # type: ignore[index]

    def over_one_denominator(self) -> tuple[Array, int] | None:
        """All its numbers in one run, as int64 or Python's integers, and their denominator."""
        return None

    def unpacked(self) -> List | Set:
        if self._unpacked is None:
            entries = len(self) * width_of(self.layout)
            charge(entries * 40 + len(self) * (250 if self.is_set else 100), _WHAT)
            hold(entries * 24 + len(self) * (128 if self.is_set else 64), _WHAT)
            self._unpacked = listed = List(self.members())
            if self.is_set:
                self._unpacked = Set(listed) if type(self) is PackedRows else make_set(listed)
                self._unpacked._ordered = listed
        if isinstance(self._unpacked, Set):
            self._unpacked.name = self.name
        return self._unpacked

    def flat(self) -> tuple[Array, tuple[Any, ...]]:
        return point_rows(self.unpacked())


class PackedRows(PackedMembers):
    """Members made of integers, field elements and words. The rows of a set are sorted and differ.

    `stored` has a row for each member, flattened, in any type of integers.
    """

    def __init__(self, layout: Layout, stored: Array, is_set: bool = False) -> None:
        self.layout, self.stored, self.is_set = layout, stored, is_set

    def __len__(self) -> int:
        return len(self.stored)

    @cached_property
    def array(self) -> Array:
        """The rows as int64."""
        if self.stored.dtype != np.int64 or not self.stored.flags.c_contiguous:
            charge(self.stored.size, _WHAT)
            hold(8 * self.stored.size, _WHAT)
        return self.stored.astype(np.int64, order="C", copy=False)

    def members(self) -> list[Value]:
        return members_of(self.layout, self.stored)

    def holds_integer(self, number: int) -> bool | None:
        """Whether it is a member. None leaves all but the first few questions to `unpacked`."""
        self._reads += 1
        if self.layout is not int or self._unpacked is not None or self._reads > 8:
            return None
        charge(2000 + len(self), _WHAT)
        return abs(number) < LARGEST and bool((self.stored == np.int64(number)).any())

    def part(self, places: slice | Array) -> PackedRows:
        return PackedRows(self.layout, self.stored[places])

    def flat(self) -> tuple[Array, tuple[Any, ...]]:
        if has_words(self.layout):
            return super().flat()
        sorts = leaf_sorts(self.layout)
        return self.array, tuple(None if sort in (int, bool) else sort for sort in sorts)


class PackedRationals(PackedMembers):
    """Members made of rational numbers: the entries of `stored`, over one denominator.

    The entries are int64, Python's integers, or finite floats, each the rational that it stores.
    """

    def __init__(
        self, layout: Layout, stored: Array, denominator: int = 1, is_set: bool = False
    ) -> None:
        self.layout, self.stored, self.is_set = layout, stored, is_set
        self.denominator = denominator

    def __len__(self) -> int:
        return len(self.stored)

    def members(self) -> list[Value]:
        values = np.empty(self.stored.size, object)
        values[:] = quotients(*self.over_one_denominator())
        hold(len(values) * (112 + self.denominator.bit_length() // 3), _WHAT)
        return members_of(self.layout, values.reshape(self.stored.shape))

    def part(self, places: slice | Array) -> PackedRationals:
        return PackedRationals(self.layout, self.stored[places], self.denominator)

    def estimates(self) -> Array | None:
        """A float within a relative 2^-45 of each member, if that is quicker than `stored`."""
        return None

    def over_one_denominator(self) -> tuple[Array, int]:
        run = self.stored.reshape(-1)
        return dyadic(run) if run.dtype.kind == "f" else (run, self.denominator)


class PackedQuotients(PackedMembers):
    """A list made of rational numbers that each have a denominator of their own."""

    def __init__(self, layout: Layout, numerators: Array, denominators: Array) -> None:
        self.layout, self.is_set = layout, False
        self.numerators, self.denominators = numerators, denominators

    def __len__(self) -> int:
        return len(self.numerators)

    def members(self) -> list[Value]:
        tops, bottoms = self.numerators.ravel().tolist(), self.denominators.ravel().tolist()
        bits = max(map(int.bit_length, tops + bottoms))
        charge(len(tops) * (fraction_steps(bits, bits) - 2500), _WHAT)
        hold(len(tops) * (112 + bits // 3), _WHAT)
        values = np.fromiter(map(rational, map(Fraction, tops, bottoms)), object)
        return members_of(self.layout, values.reshape(self.numerators.shape))

    def part(self, places: slice | Array) -> PackedQuotients:
        return PackedQuotients(self.layout, self.numerators[places], self.denominators[places])

    def over_one_if_short(self) -> PackedMembers:
        """The same list over one denominator, if all of it then fits int64."""
        common, run = 1, self.denominators.ravel()
        while len(others := run[common % run != 0]):
            charge(10 * len(run), _WHAT)
            common, run = lcm(common, *others[:20].tolist()), others
            if common >= LARGEST or run.dtype == object:
                return self
        largest = max(-int(self.numerators.min()), int(self.numerators.max()))
        if largest * common >= LARGEST:
            return self
        return PackedRationals(self.layout, self.numerators * (common // self.denominators), common)


def unpacked(value: Value) -> Value:
    return value.unpacked() if isinstance(value, Packed) else value


def from_array(
    array: Array, classes: Sequence[type] = (), denominator: int = 1
) -> PackedMembers | None:
    """The list of an array's entries, or of its rows, with a class for each further axis.

    None stands for an array that is empty, or that holds anything but integers and finite floats.
    The entries are copied as one block: an objective may be worked out after the check, when a
    search loop has changed its array.
    """
    kind = array.dtype.kind
    if not array.size or (kind not in "iuf" and denominator == 1) or array.itemsize > 8:
        return None
    charge(3000 + array.size, _WHAT)
    if kind == "f" and not np.isfinite(array).all():
        return None
    if kind in "iu" and not -LARGEST < int(array.min()) <= int(array.max()) < LARGEST:
        return None
    layout: Layout = Fraction if kind == "f" or denominator > 1 else int
    is_whole = layout is int
    for cls, length in reversed(list(zip(classes, array.shape[1:], strict=True))):
        layout = cls, (layout,) * length
    rows = array.reshape(len(array), -1)
    hold(8 * rows.size if kind == "f" else rows.nbytes, _WHAT)
    rows = rows.astype(float if kind == "f" else rows.dtype, order="C")
    return PackedRows(layout, rows) if is_whole else PackedRationals(layout, rows, denominator)


def as_array(value: Value) -> tuple[Array, int] | None:
    """A packed nest of integers or rationals as an array of that shape, and its denominator."""
    if not isinstance(value, (PackedRows, PackedRationals)):
        return None
    shape, layout = [len(value)], value.layout
    while type(layout) is tuple and layout[0] is not str and _is_uniform(layout[1]):
        shape.append(len(layout[1]))
        layout = layout[1][0]
    if layout is not int and layout is not Fraction:
        return None
    return value.stored.reshape(shape), getattr(value, "denominator", 1)


def as_set(value: PackedMembers) -> PackedMembers:
    """The set of the members of packed rows or rationals."""
    if isinstance(value, PackedRows) and value.stored.shape[1] == 1:
        charge(5000 + 20 * len(value), "sorting")
        ordered = np.sort(value.stored, axis=0)
        if not np.count_nonzero(ordered[1:] == ordered[:-1]):
            return PackedRows(value.layout, ordered, is_set=True)
    if isinstance(value, PackedRows):
        return PackedRows(value.layout, distinct_rows(value.array), is_set=True)
    assert isinstance(value, PackedRationals)
    numerators, denominator = value.over_one_denominator()
    rows = numerators.reshape(value.stored.shape)
    firsts = np.unique(order_keys(rows), return_index=True)[1]
    return PackedRationals(value.layout, rows[firsts], denominator, is_set=True)


def order_keys(rows: Array) -> Array:
    """An int64 for each row of integers, which compares as the row does. Nothing is hashed."""
    if rows.dtype == object:
        size = max(map(int.bit_length, rows.flat))
        charge(rows.size * (40 + size // 30) * (2 + rows.size.bit_length()), "sorting")
        rows = np.unique(rows, return_inverse=True)[1].reshape(rows.shape)
    return row_keys(rows.astype(np.int64, copy=False))


def from_words(words: Sequence[str]) -> PackedRows | None:
    """Strings of one length, which is not 0. None stands for any others."""
    charge(2000 + 30 * len(words), _WHAT)
    if len(lengths := set(map(len, words))) != 1 or 0 in lengths:
        return None
    (length,) = lengths
    charge(length * len(words), _WHAT)
    reserve(8 * length * len(words), _WHAT)
    return PackedRows((str, (int,) * length), code_points("".join(words)).reshape(-1, length))


def code_points(text: str) -> Array:
    if text.isascii():
        return np.frombuffer(text.encode(), np.int8)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<i4")


def text_of(codes: Array) -> str:
    """The string with these code points."""
    return codes.astype("<i4").tobytes().decode("utf-32-le", "surrogatepass")


def from_quotients(numerators: Sequence[int], denominator: int) -> Value:
    """The list of the numerators, each over the denominator, which is positive."""
    charge(2000 + 60 * len(numerators), _WHAT)
    if not numerators:
        return List()
    fits = min(numerators) > -LARGEST and max(numerators) < LARGEST
    column = np.array(numerators, np.int64 if fits else object)[:, None]
    if denominator == 1:
        return PackedRows(int, column) if fits else List(numerators)
    return PackedRationals(Fraction, column, denominator)


def over_one_denominator(value: Value, most_bits: int = 4096) -> tuple[Array, int] | None:
    """A list of rationals, packed or not, as numerators (int64 or objects) and one denominator.

    None stands for a list that holds anything else, or whose denominator would be too long.
    """
    is_flat = isinstance(value, PackedMembers) and value.layout is Fraction
    if is_flat and (found := value.over_one_denominator()) is not None:
        return found
    if isinstance(value, PackedRows) and value.layout is int:
        return value.array[:, 0], 1
    numbers = unpacked(value)
    charge(2000 + 300 * len(numbers), _WHAT)
    if not set(map(type, numbers)) <= {int, Fraction}:
        return None
    denominator, denominators = 1, {number.denominator for number in numbers}
    for other in denominators:
        if max(denominator.bit_length(), other.bit_length()) > most_bits:
            return None
        charge(gcd_steps(denominator.bit_length(), other.bit_length()), _WHAT)
        denominator = lcm(denominator, other)
    longest = max((number.numerator.bit_length() for number in numbers), default=0)
    if longest > most_bits:
        return None
    bits = longest + denominator.bit_length()
    charge(len(numbers) * divide_steps(bits, bits // 2), _WHAT)
    reserve(len(numbers) * (40 + bits // 7), _WHAT)
    factors = {other: denominator // other for other in denominators}
    numerators = [number.numerator * factors[number.denominator] for number in numbers]
    fits = max(map(int.bit_length, numerators), default=0) <= 62
    return np.array(numerators, np.int64 if fits else object), denominator


def dyadic(floats: Array) -> tuple[Array, int]:
    """Finite floats as numerators (int64 or objects) over a power of 2."""
    charge(15_000 + 10 * len(floats), _WHAT)
    shift = 62 - frexp(np.abs(floats).max())[1]
    if 0 <= shift < 1000:  # mostly, one exact scaling makes them all whole
        scaled = floats * 2.0**shift
        whole = scaled.astype(np.int64)
        if not np.count_nonzero(whole != scaled):
            used = int(np.bitwise_or.reduce(whole)) | 1 << shift
            spare = (used & -used).bit_length() - 1
            return whole >> spare, 1 << shift - spare
    mantissas, exponents = np.frexp(floats)
    whole = np.ldexp(mantissas, 53).astype(np.int64)
    zeros = np.frexp(whole & -whole)[1] - 1
    lowest = np.where(whole, exponents + zeros - 53, 0)  # the place of each one's last set bit
    shift = max(-int(lowest.min()), 0)
    bits = int(exponents.max()) + shift
    charge(len(floats) * (100 + bits // 8), _WHAT)
    reserve(len(floats) * (120 + bits // 7), _WHAT)
    odd = whole >> np.maximum(zeros, 0)
    return odd.astype(object) << (lowest + shift).astype(object), 1 << shift


def quotients(numerators: Array, denominator: int) -> list[Value]:
    """Each numerator over the denominator, as an integer or a fraction."""
    listed = numerators.tolist()
    if denominator == 1:
        return listed
    bits = max(map(int.bit_length, listed), default=0), denominator.bit_length()
    charge(len(listed) * (fraction_steps(*bits) - 2500), _WHAT)
    reserve(len(listed) * (112 + sum(bits) // 7), _WHAT)
    return [Fraction(n, denominator) if n % denominator else n // denominator for n in listed]


def _is_uniform(parts: tuple[Layout, ...]) -> bool:
    return parts.count(parts[0]) == len(parts)


def width_of(layout: Layout) -> int:
    if type(layout) is not tuple:
        return 1
    parts = layout[1]
    return len(parts) * width_of(parts[0]) if _is_uniform(parts) else sum(map(width_of, parts))


def leaf_sorts(layout: Layout) -> list[Any]:
    if type(layout) is not tuple:
        return [layout]
    parts = layout[1]
    if _is_uniform(parts):
        return leaf_sorts(parts[0]) * len(parts)
    return list(chain.from_iterable(map(leaf_sorts, parts)))


def has_words(layout: Layout) -> bool:
    if type(layout) is not tuple:
        return False
    cls, parts = layout
    return cls is str or any(map(has_words, parts[:1] if _is_uniform(parts) else parts))


def members_of(layout: Layout, array: Array) -> list[Value]:
    """The Python value that each row of the array stands for."""
    if type(layout) is not tuple:
        return _numbers(array[:, 0], layout)
    cls, parts = layout
    if cls is str:
        text, length = text_of(array), len(parts)
        return [text[start : start + length] for start in range(0, len(text), length)]
    if _is_uniform(parts):
        listed = members_of(parts[0], array.reshape(len(array) * len(parts), width_of(parts[0])))
        return list(map(cls, zip(*repeat(iter(listed), len(parts)), strict=True)))
    ends = np.cumsum([width_of(part) for part in parts])[:-1]
    columns = map(members_of, parts, np.split(array, ends, axis=1))
    return list(map(cls, zip(*columns, strict=True)))


def _numbers(data: Array, sort: Any) -> list[Value]:
    if sort is Fraction:
        return data.tolist()
    if sort is int or sort is bool:
        return data.astype(sort, copy=False).tolist()
    if sort.order > len(data):
        charge(300 * len(data), _WHAT)
        return list(map(sort.element, data.tolist()))
    return list(map(list(sort).__getitem__, data.tolist()))
