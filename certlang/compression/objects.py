"""What makes two answers the same object: they list the same items, in any order for a set."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from certlang.expanders.gram import Gram
from certlang.formats.writers import as_array
from certlang.problems.family import Family
from certlang.runtime.budget import charge
from certlang.values.arrays import narrowed, row_keys
from certlang.values.types import Array

_SEQUENCES = ("labs", "mols", "schur")
_WHAT = "comparing the certificate with the answer"


def tables_of(family: Family, form: Any) -> list[Array]:
    """The answer in a normal form: one array, or one for each size of block; none if empty."""
    if isinstance(form, Gram):
        return [form.matrix] if len(form.matrix) else []
    if family.name == "matmul":
        parts = form.listed().parts
        return [_sorted(np.hstack([part.reshape(len(part), -1) for part in parts]))]
    array = as_array(family, form)
    if not len(array) or family.name in _SEQUENCES:
        return [array] if len(array) else []
    if family.name not in ("covering", "degdiam"):
        return [_sorted(array.reshape(len(array), -1))]
    by_size = defaultdict(list)
    for block in array.tolist() if array.ndim == 1 else ():
        by_size[len(block)].append(block)
    tables = [np.array(by_size[size], np.int64) for size in sorted(by_size)] or [array]
    charge(30 * sum(table.size for table in tables), _WHAT)
    return [_sorted(np.sort(table, axis=1)) for table in tables]


def _sorted(rows: Array) -> Array:
    rows = narrowed(rows) if rows.dtype == object else rows
    charge(100 * len(rows) + 2 * rows.size, _WHAT)
    return rows[np.argsort(row_keys(rows), kind="stable")]


def are_equal(one: list[Array], other: list[Array]) -> bool:
    charge(sum(t.size * (300 if t.dtype == object else 2) for t in one), _WHAT)
    return len(one) == len(other) and all(map(np.array_equal, one, other))
