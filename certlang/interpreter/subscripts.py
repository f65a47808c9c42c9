"""Indexing and slicing."""

from __future__ import annotations

from fractions import Fraction

from certlang.runtime.budget import charge, hold
from certlang.runtime.costs import multiply_steps
from certlang.runtime.errors import Malformed
from certlang.values.containers import keyed, size_of
from certlang.values.text import counted, show
from certlang.values.types import List, Stream, Value, Vec, is_element, is_set, kind_of
from certlang.vectorize.wide import WIDE_TYPES, Bundle, Replay, Source, sequence, unpacked

_LISTED = frozenset({tuple, Vec, List, str})


def subscript(value: Value, index: Value) -> Value:
    if type(value) in _LISTED and type(index) is int:
        try:
            return value[index]
        except IndexError:
            raise _out_of_range(value, index) from None
    if type(value) in WIDE_TYPES or type(index) in WIDE_TYPES:
        from certlang.vectorize.searches import rows_at

        return rows_at(value, index)
    if isinstance(value, dict):
        (key,) = keyed((index,), "looking up a key")
        if key not in value:
            hint = "d.get(key, default) gives a default instead"
            raise Malformed("missing-key", f"the dict has no key {show(key)}", hint)
        return value[key]
    value = _indexable(value)
    _require_integer(index)
    try:
        return value[index]
    except IndexError:
        raise _out_of_range(value, index) from None


def sliced(value: Value, lower: Value, upper: Value, step: Value) -> Value:
    """A slice of a vector is a tuple, so that `+` joins slices as it does in Python."""
    if isinstance(value, Source) or not WIDE_TYPES.isdisjoint(map(type, (lower, upper, step))):
        from certlang.vectorize.wide_collections import sliced_rows

        return sliced_rows(value, lower, upper, step)
    for bound in (lower, upper, step):
        if bound is not None:
            _require_integer(bound)
    if step == 0:
        raise Malformed("bad-argument", "the step of a slice cannot be 0")
    part = slice(lower, upper, step)
    if isinstance(value, Bundle) and value.cls is not Stream:
        return sequence(List if value.cls is List else tuple, value.items[part])
    value = _indexable(value)
    if isinstance(value, range):
        sizes = [bound.bit_length() for bound in (lower, upper, step) if bound is not None]
        size = max(value.start.bit_length(), value.stop.bit_length(), *sizes)
        charge(3 * multiply_steps(size, value.step.bit_length() + sum(sizes[-1:])), "slicing")
        return value[part]
    count = len(range(len(value))[part])
    charge(700 + 10 * count, "slicing")
    hold(8 * count, "slicing")
    return List(value[part]) if isinstance(value, list) else value[part]


def _indexable(value: Value) -> Value:
    if type(value) in WIDE_TYPES:
        raise Replay
    if isinstance(value, range):
        size = max(value.start.bit_length(), value.stop.bit_length())
        charge(500 + multiply_steps(size, value.step.bit_length()), "indexing a range")
        return value
    value = value.listed() if isinstance(value, Stream) else unpacked(value)
    if isinstance(value, (tuple, list, str)):
        return value
    hint = "sorted(S) is the list of its members" if is_set(value) else None
    if callable(value) and not hint:
        hint = "call a function with round brackets"
    raise Malformed("wrong-type", f"{show(value, 40)} is {kind_of(value)}, and has no index", hint)


def _require_integer(index: Value) -> None:
    if isinstance(index, int):
        return
    hint = None
    if isinstance(index, tuple):
        hint = "index one level at a time, as in M[i][j]"
    elif isinstance(index, range):
        hint = "a slice is written x[a:b], and leaves out b"
    elif isinstance(index, Fraction):
        hint = "divide with //"
    elif is_element(index):
        hint = "int(x) is the number of a field element"
    message = f"an index must be an integer, but {show(index)} is {kind_of(index)}"
    raise Malformed("wrong-type", message, hint)


def _out_of_range(value: Value, index: int) -> Malformed:
    length = size_of(value)
    message = f"there is no index {show(index)} in {kind_of(value)} of "
    hint = "indices count from 0, and a..b includes b" if index == length else None
    return Malformed("bad-index", message + counted(length, "entry", "entries"), hint)
