"""Indexing and slicing."""

from __future__ import annotations

from fractions import Fraction

from certlang.interpreter.comparisons import sought
from certlang.interpreter.context import accounted
from certlang.interpreter.engine import engine
from certlang.interpreter.views import View
from certlang.interpreter.wide import WIDE_TYPES
from certlang.runtime.budget import charge, hold
from certlang.runtime.costs import multiply_steps
from certlang.runtime.errors import Malformed
from certlang.values.containers import as_plain_list, keyed, size_of
from certlang.values.packed import PackedMembers, unpacked
from certlang.values.text import counted, show
from certlang.values.types import List, Stream, Value, Vec, is_element, is_set, kind_of

_LISTED = frozenset({tuple, Vec, List, View, str})
_LEAST_PACKED = 32  # members of a slice


def subscript(value: Value, index: Value) -> Value:
    if type(value) in _LISTED and type(index) is int:
        try:
            return value[index]
        except IndexError:
            raise _out_of_range(value, index) from None
    if type(value) in WIDE_TYPES or type(index) in WIDE_TYPES:
        return engine().subscript(value, index)
    if isinstance(value, dict):
        (key,) = keyed((index,), "looking up a key")
        if key in value:
            return value[key]
        if (found := sought(key)) not in value:
            hint = "d.get(key, default) gives a default instead"
            raise Malformed("missing-key", f"the dict has no key {show(key)}", hint)
        return value[found]
    value = _indexable(value)
    _require_integer(index)
    try:
        if isinstance(value, PackedMembers):
            return value.member(range(len(value))[index])
        found = value[index]
    except IndexError:
        raise _out_of_range(value, index) from None
    return accounted(lambda: found) if type(value) is range else found  # which makes its members


def sliced(value: Value, lower: Value, upper: Value, step: Value) -> Value:
    """A slice of a vector is a tuple, so that `+` joins slices as it does in Python."""
    part = slice(lower, upper, step)
    if not WIDE_TYPES.isdisjoint(map(type, (value, lower, upper, step))):
        return engine().subscript(value, part)
    for bound in (lower, upper, step):
        if bound is not None:
            _require_integer(bound)
    if step == 0:
        raise Malformed("bad-argument", "the step of a slice cannot be 0")
    value = _indexable(value)
    if isinstance(value, range):
        sizes = [bound.bit_length() for bound in (lower, upper, step) if bound is not None]
        size = max(value.start.bit_length(), value.stop.bit_length(), *sizes)
        charge(3 * multiply_steps(size, value.step.bit_length() + sum(sizes[-1:])), "slicing")
        return value[part]
    count = len(range(len(value))[part])
    charge(700 + 10 * count, "slicing")
    hold(8 * count, "slicing")
    if isinstance(value, PackedMembers) and count >= _LEAST_PACKED:
        return value.part(part)
    value = unpacked(value)
    return List(value[part]) if isinstance(value, list) else value[part]


def _indexable(value: Value) -> Value:
    if isinstance(value, PackedMembers) and not value.is_set:
        return value
    if isinstance(value, range):
        size = max(value.start.bit_length(), value.stop.bit_length())
        charge(500 + multiply_steps(size, value.step.bit_length()), "indexing a range")
        return value
    value = value.listed() if isinstance(value, Stream) else as_plain_list(unpacked(value))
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
