"""When two labels are the same: those of vertices, of points in blocks, of cells, and colours."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain

import numpy as np

from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values.arrays import exact_number
from certlang.values.containers import keyed
from certlang.values.text import show
from certlang.values.types import Value, Vec, kind_of, members

_WHAT = "reading the labels"
_NUMBERS = (bool, float, complex, Decimal, np.number, np.bool_)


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
    return list(map(_key, labels))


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
