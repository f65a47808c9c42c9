"""The exam's `digits` object. Its work limit counts a walk over prefixes, so it is walked here."""

from __future__ import annotations

from typing import Any

import numpy as np

from certlang.exam.shapes import Task, loose_int, loose_ints, need
from certlang.runtime.budget import charge, reserve
from certlang.values.arrays import narrowed
from certlang.values.types import Array

MOST_PREFIXES = 480_000
MOST_VALUES = 60_000


def digit_values(task: Task, spec: Any, low: int, high: int) -> Array:
    """The distinct numerals in low..high that the object describes, in order."""
    need(isinstance(spec, dict), "`digits` must be an object, but is %s", spec)
    for key in ("base", "allowed", "length"):
        need(key in spec, f"`digits` lacks the key `{key}`")
    base, length = loose_int(spec["base"], "`base`"), loose_int(spec["length"], "`length`")
    allowed = loose_ints(spec["allowed"], "`allowed`")
    offset = loose_int(spec.get("offset", 0), "`offset`")
    target = spec.get("sum_squares")
    need(base >= 2 and length >= 1, "`base` must be at least 2, and `length` at least 1")
    task.limit(length, 40, "digits in a numeral")
    need(all(0 <= digit < base for digit in allowed), "`allowed` holds a digit outside the base")
    need(target is None or isinstance(target, (int, float)), "`sum_squares` must be a number")

    # A prefix past the window stays past it, so larger values need not be told apart.
    ceiling = max(high - offset + 1, 0)
    bits = ((ceiling + 1 + length * base) * base + abs(offset)).bit_length()
    digits = np.array(allowed, np.int64 if bits < 53 else object)
    values = squares = np.zeros(1, digits.dtype)
    entered, last_survives = 1, True
    for _ in range(length):
        if target is not None:
            extended = ~(squares > target)
            last_survives = last_survives and bool(extended[-1:].all())
            values, squares = values[extended], squares[extended]
        count = len(values) * len(digits)
        entered += count
        task.limit(entered, MOST_PREFIXES, "prefixes of numerals")
        charge(10_000 + count * (10 if bits < 53 else 300 + bits**2 // 900), "listing the numerals")
        reserve(count * (32 if bits < 53 else 200 + bits // 2), "listing the numerals")
        values = np.minimum(values[:, None] * base + digits, ceiling).ravel()
        squares = (squares[:, None] + digits * digits).ravel()

    kept = (values < ceiling) & (values >= low - offset)
    if target is not None:
        kept &= squares == target
    # The exam counts the values when it enters a prefix, so the very last one is free.
    free = last_survives and bool(kept[-1:].any())
    task.limit(int(kept.sum()) - free, MOST_VALUES, "numerals")
    result = np.sort(values[kept] + offset)
    result = result[np.append(True, result[1:] != result[:-1])[: len(result)]]
    return narrowed(result) if result.dtype == object else result
