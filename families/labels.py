"""Edges and blocks: groups of labels of any kind, with the labels numbered in order."""

from __future__ import annotations

from itertools import chain
from typing import NamedTuple

import numpy as np

from certlang.expanders.layout import renumbered
from certlang.runtime.budget import charge, hold
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import Form, require_labels_as_written
from certlang.values.points import Points
from certlang.values.text import show
from certlang.values.types import (
    Array,
    Value,
    kind_of,
    members,
    order_key,
)

_WHAT = "reading the labels"


class Labelled(NamedTuple):
    """The groups, one after another, as places in `labels`. Integer labels are an int64 array."""

    numbers: Array
    sizes: Array
    labels: Array

    def group(self, index: int) -> tuple[Value, ...]:
        start = int(self.sizes[:index].sum())
        return tuple(self.labels[self.numbers[start : start + self.sizes[index]]].tolist())


def labelled(value: Value, noun: str) -> Labelled:
    """Read a collection of groups. `noun` is what a group is called, as in "an edge"."""
    require_labels_as_written(value)
    table = _integer_table(value)
    if table is not None:
        numbers, labels = renumbered(table.ravel())
        return Labelled(numbers, np.full(len(table), table.shape[1]), labels)
    from certlang.values.labels import label_keys, labels_in

    groups = []
    for group in members(value):
        charge(200, _WHAT)
        if (found := labels_in(group)) is None:
            message = f"expected {noun}, as a list or a set, but {show(group)} is {kind_of(group)}"
            raise Malformed("wrong-type", message)
        groups.append(found)
    sizes = np.fromiter(map(len, groups), np.int64, len(groups))
    charge(100 * int(sizes.sum()), _WHAT)
    hold(24 * int(sizes.sum()), _WHAT)
    flat = list(chain.from_iterable(groups))
    integers = arrays.integer_row(flat)
    if integers is not None:
        numbers, labels = renumbered(integers)
        return Labelled(numbers, sizes, labels)
    charge(200 * len(flat), _WHAT)
    keys = label_keys(flat)
    distinct = dict.fromkeys(keys)
    charge(300 * len(distinct) * len(distinct).bit_length(), _WHAT)
    place = {label: number for number, label in enumerate(sorted(distinct, key=order_key))}
    numbers = np.fromiter(map(place.__getitem__, keys), np.int64, len(flat))
    return Labelled(numbers, sizes, arrays.narrowed(np.fromiter(place, object, len(place))))


def _integer_table(value: Value) -> Array | None:
    table = None
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        table = arrays.exact_array(value)
    elif type(value) is list:
        table = arrays.integer_array(value)
    elif isinstance(value, Points) and not any(value.fields):
        table = value.array
    elif isinstance(value, Form) and len(tables := getattr(value, "block_tables", None) or []) == 1:
        table = tables[0]
    return table if table is not None and table.ndim == 2 and table.dtype == np.int64 else None
