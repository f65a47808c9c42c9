"""When two labels are the same: those of vertices, of points in blocks, of cells, and colours."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import chain

import numpy as np

from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.arrays import exact_number
from certlang.values.containers import keyed
from certlang.values.text import show
from certlang.values.types import (
    Collection,
    Packed,
    Stream,
    Value,
    Vec,
    is_element,
    kind_of,
    members,
)
from certlang.values.unfolded import survey

_WHAT = "reading the labels"
_NUMBERS = (bool, float, complex, Decimal, np.number, np.bool_)
_GROUPS = (set, frozenset, range, np.ndarray, Packed, Stream, Collection)
_SEPARATOR = r"[\s,;:|/()\[\]{}]|(?<=\w)[-._]+(?=\w)"


def characters(text: str) -> str:
    """A string as a run of labels, one for each character."""
    charge(300 + 40 * len(text), _WHAT)
    if not text.isalnum() and (found := re.search(_SEPARATOR, text)):
        raise Malformed(
            "two-readings",
            f"each character of {show(text, 40)} is a label, but {found[0]!r} may separate them",
            "write the labels in a list, such as [0, 1, 12]",
        )
    return text


def labels_in(group: Value) -> Sequence[Value] | None:
    """The labels of an edge or a block, as they are written; None if it is no collection."""
    if isinstance(group, (tuple, list)):
        return group
    if isinstance(group, str):
        return characters(group)
    return members(group) if isinstance(group, _GROUPS) else None


def label_keys(labels: Sequence[Value]) -> Sequence[Value]:
    """A list becomes the tuple of its entries, and a float the rational that it stores."""
    labels = keyed(labels, _WHAT)
    kinds = set(map(type, labels))
    parts = set(map(type, chain.from_iterable(labels))) if kinds <= {tuple, Vec} else kinds
    if parts <= {int, str}:
        return labels
    charge(400 * len(labels), _WHAT)
    if len(kinds) == 1 and isinstance(labels[0], (bool, float, np.number)):
        known = {label: _key(label) for label in dict.fromkeys(labels)}
        return list(map(known.__getitem__, labels))
    keys = list(map(_key, labels))
    if any(hasattr(leaf, "number") for leaf in survey(keys, _WHAT)[1]):
        fields: dict[Value, Value] = {}
        for key in keys:
            _require_one_field(key, (hash(key),), fields)
    return keys


def _require_one_field(part: Value, place: tuple[int, ...], fields: dict[Value, Value]) -> None:
    """Refuse labels of two fields that are one label of integers, which would join them."""
    charge(600, _WHAT)
    if isinstance(part, tuple):
        for index, entry in enumerate(part):
            _require_one_field(entry, (*place, index), fields)
    elif isinstance(part, frozenset):
        for entry in frozenset.__iter__(part):
            _require_one_field(entry, (*place, hash(entry)), fields)
    elif is_element(part) and part == part.number:
        first: Value = fields.setdefault(place, part)
        first.equals(part)  # which refuses an element of another field


def _key(label: Value) -> Value:
    if isinstance(label, (list, tuple, np.ndarray)):
        parts = members(label)
        charge(1000 + 600 * len(parts), _WHAT)
        hold(56 + 8 * len(parts), _WHAT)
        return tuple(map(_key, parts))
    if isinstance(label, _NUMBERS):
        return exact_number(label)
    if type(label).__hash__ is None or isinstance(label, np.void):
        raise Malformed("wrong-type", f"{kind_of(label)} cannot be a label: {show(label)}")
    return label
