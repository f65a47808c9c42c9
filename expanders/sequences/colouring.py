"""A colouring of 1..N, given as the colour of each number or as classes, read into an array."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Number
from typing import NamedTuple

import numpy as np

from certlang.expanders import layout
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.labels import characters, label_keys
from certlang.values.refutation import Refutation
from certlang.values.text import show
from certlang.values.types import Array, Collection, Packed, Stream, Value, is_set, kind_of, members

_WHAT = "reading a colouring"
_LONGEST_NUMBER = 3  # digits, of a colour
_CLASSES = (set, frozenset, list, range, np.ndarray, Packed, Stream, Collection)


class Colouring(NamedTuple):
    """The number x has the colour `labels[colours[x - 1]]`, and every label is used."""

    colours: Array
    labels: list[Value]


def colouring_of(value: Value) -> Colouring:
    """Read a sequence of labels of any kind, or a collection of classes that cover 1..N.

    A number that lies in several classes takes the first, so classes must be tested as well.
    """
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "biuf":
        return _numbered(arrays.exact_array(value))
    value = list(characters(_unspaced(value))) if isinstance(value, str) else value
    listed = members(value, "a list of colours")
    if listed and is_classes(value):
        return _from_classes(listed)
    if is_set(value) and listed:
        hint = "give a list, whose entry i is the colour of i + 1; or sets that cover 1..N"
        raise Malformed("wrong-type", "a set of colours does not say which number has which", hint)
    array = arrays.integer_row(listed)
    if array is not None:
        return _numbered(array)
    charge(200 * len(listed), _WHAT)
    hold(8 * len(listed), _WHAT)
    kinds = set(map(type, listed))
    if any(issubclass(kind, (*_CLASSES, Mapping)) for kind in kinds):
        message = "a colouring must hold only colours, or only classes of numbers"
        raise Malformed("wrong-type", message, "an empty class is set(), since {} is a dict")
    if _could_be_classes(listed):
        message = "these could be the colours of the first numbers, or classes of numbers"
        raise Malformed("two-readings", message, "write classes as sets or lists")
    index: dict[Value, int] = {}
    colours = [index.setdefault(label, len(index)) for label in label_keys(listed)]
    return Colouring(np.array(colours, np.int64), list(index))


def is_classes(value: Value) -> bool:
    """Whether each member is a collection other than a tuple or a string, which are labels."""
    if isinstance(value, str):
        return False
    return all(isinstance(member, _CLASSES) for member in members(value, "a list of colours"))


def _unspaced(text: str) -> str:
    """Without its white space, unless what that separates could be the names of colours."""
    charge(40 * len(text), _WHAT)
    groups = text.split()
    joined, longest = "".join(groups), max(map(len, groups), default=1)
    is_layout = longest > _LONGEST_NUMBER and (joined.isdigit() or " " not in _unindented(text))
    return joined if longest == 1 or is_layout else text.strip()


def _unindented(text: str) -> str:
    return "".join(map(str.strip, text.splitlines()))


def _could_be_classes(labels: Sequence[Value]) -> bool:
    """Whether they all differ, which colours seldom do, and some hold several numbers."""
    groups = [x for x in labels if isinstance(x, tuple) or (isinstance(x, str) and _is_numbers(x))]
    if max(map(len, groups), default=0) < 2:
        return False
    keys = [key for key in label_keys(labels) if key not in ((), "")]
    return len(set(keys)) == len(keys)


def _is_numbers(text: str) -> bool:
    charge(100 + 40 * len(text), _WHAT)
    return not any(map(str.isalpha, text))


def _numbered(labels: Array) -> Colouring:
    hold(8 * len(labels), _WHAT)
    colours, distinct = layout.renumbered(labels)
    return Colouring(colours, distinct.tolist())


def _from_classes(classes: Value) -> Colouring:
    colour_of: dict[int, int] = {}
    for index, each in enumerate(classes):
        numbers = members(each)
        charge(200 * len(numbers), _WHAT)
        hold(100 * len(numbers), _WHAT)
        for entry in numbers:
            is_foreign = not isinstance(entry, int) and isinstance(entry, Number)
            number = arrays.exact_number(entry) if is_foreign else entry
            if type(number) is not int or number < 1:
                found = show(number) if type(number) is int else kind_of(number)
                raise Malformed("bad-symbol", f"a class holds integers from 1 on, not {found}")
            colour_of.setdefault(number, index)
    gap = next((x for x in range(1, len(colour_of) + 1) if x not in colour_of), None)
    if gap is not None:
        message = f"the classes reach {show(max(colour_of))}, but none holds {gap}"
        raise Refutation("uncoloured", message, facts={"number": gap}).error()
    return _numbered(np.array([colour_of[x + 1] for x in range(len(colour_of))], np.int64))
