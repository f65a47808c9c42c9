"""The one place where the many spellings of a point become the rows of an array."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.columns import Fields, joint_fields, no_element, require_one_reading
from certlang.values.text import DIGITS, counted, show
from certlang.values.types import (
    STEPS_PER_MEMBER,
    Array,
    Field,
    Packed,
    Value,
    is_element,
    is_set,
    kind_of,
    members,
    range_size,
)
from certlang.values.unfolded import survey


def require_characteristic(field: Field, prime: int) -> None:
    if field.characteristic != prime:
        raise Malformed(
            "wrong-field",
            f"a point has a coordinate in {field}, but the problem is modulo {show(prime)}",
            f"{field} is not the integers modulo {show(prime)}: use integers, or `int(x)`",
        )


def coefficient_rows(array: Array, fields: Fields, prime: int) -> Array:
    entries = len(array) * sum(field.degree if field else 1 for field in fields)
    charge(10 * entries, "writing field elements as coefficients")
    hold(8 * entries, "writing field elements as coefficients")
    parts = []
    for field, column in zip(fields, array.T, strict=True):
        if field is not None and len(array):
            require_characteristic(field, prime)
        parts.append(column[:, None] if field is None else field.coefficients(column))
    return np.concatenate(parts, axis=1, dtype=np.int64)


def flatten(point: Value, prime: int | None = None) -> list[Value]:
    """The coordinates of a point. With `prime`, field elements become their coefficients."""
    if isinstance(point, (tuple, list)):
        charge(7 * STEPS_PER_MEMBER + 30 * len(point), "flattening a point")
        kinds = set(map(type, point))
        if kinds <= {int}:
            return list(point)
        if len(kinds) == 1 and is_element(point[0]):
            charge(3 * STEPS_PER_MEMBER * len(point), "flattening a point")
            return list(point) if prime is None else _written_over(prime, point)
        coordinates: list[Value] = []
        for part in point:
            coordinates += flatten(part, prime)
            reserve(8 * len(coordinates), "flattening a point")
        return coordinates
    charge(10 * STEPS_PER_MEMBER, "flattening a point")
    if isinstance(point, str):
        charge(STEPS_PER_MEMBER * len(point), "flattening a point")
        digits = [DIGITS.find(character) for character in point]
        if -1 in digits:
            stray = show(point[digits.index(-1)])
            message = f"the word {show(point)} holds {stray}, which is not a digit"
            raise Malformed("bad-digit", message, "the digits of a word are 0-9, then a-z")
        return digits
    if isinstance(point, (range, np.ndarray, Packed)) and not is_set(point):
        return flatten(members(point), prime)
    if is_set(point) or point is None or isinstance(point, dict):
        raise Malformed("wrong-type", f"expected a point, but {show(point)} is {kind_of(point)}")
    number = arrays.exact_number(point)
    if prime is None or not hasattr(number, "field"):
        return [number]
    return _written_over(prime, [number])


def _written_over(prime: int, elements: Sequence[Value]) -> list[Value]:
    """The coefficients of each element in turn."""
    digits: list[Value] = []
    for element in elements:
        field, number = element.field, element.number
        require_characteristic(field, prime)
        if field.degree == 1:
            digits.append(number)
        else:
            charge(2 * STEPS_PER_MEMBER * field.degree, "flattening a point")
            reserve(8 * len(digits), "flattening a point")
            digits += [number // prime**i % prime for i in range(field.degree)]
    return digits


def point_rows(
    value: Value, prime: int | None = None, *, matrix: bool = False
) -> tuple[Array, Fields]:
    """A row for each member of a collection, in order and with repeats; and the columns' fields.

    The rows of a `matrix` are not points: its elements stay objects, beside any other numbers.
    """
    array: Array | None
    if isinstance(value, Packed):
        array, fields = value.flat()
        if prime is None or not any(fields):
            return array, fields
        array = coefficient_rows(array, fields, prime)
    elif isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
        array = arrays.exact_array(value)
    elif isinstance(value, range) and max(abs(value.start), abs(value.stop), value.step) < 1 << 62:
        charge(5 * range_size(value), "listing a range")
        hold(8 * range_size(value), "listing a range")
        # Given the ends and the step, `arange` counts the members in floats, and can lose one.
        array = value.start + max(value.step, -1 << 63) * np.arange(range_size(value))
    else:
        listed = members(value, "a collection of points")
        is_plain_nest = len(listed) and type(listed[0]) is list
        array = arrays.integer_array(listed) if is_plain_nest else arrays.integer_row(listed)
        array = arrays.word_array(listed) if array is None else array
        if array is None:
            return _rows_of(listed, prime, matrix)
    array = array.reshape(len(array), array.size // max(len(array), 1))
    return array, (None,) * array.shape[1]


def _rows_of(points: Sequence[Value], prime: int | None, matrix: bool) -> tuple[Array, Fields]:
    width = len(flatten(points[0], prime)) if points else 0
    hold(8 * len(points) * width, "reading points")
    entries: list[Value] = []
    for point in points:
        row = flatten(point, prime)
        if len(row) != width:
            raise Malformed(
                "mixed-lengths",
                f"the point {show(points[0])} has {counted(width, 'coordinate')}, "
                f"but {show(point)} has {len(row)}",
                "all points of a set must have one length",
            )
        entries += row
    array = arrays.integer_row(entries)
    if array is not None:
        return array.reshape(len(points), width), (None,) * width
    # Long numbers may be shared, and whatever is done with the array goes through each in full.
    charge(4 * survey(entries, "reading points")[0], "reading points")
    array = np.fromiter(entries, object, len(entries)).reshape(len(points), width)
    if matrix or not any(is_element(entry) for entry in entries):
        return arrays.narrowed(array), (None,) * width
    layouts = dict.fromkeys(tuple(getattr(x, "field", None) for x in row) for row in array.tolist())
    require_one_reading(layouts)
    fields = joint_fields(layouts)
    for field, column in zip(fields, array.T, strict=True):
        if field is not None:
            column[:] = [_element_number(entry, field) for entry in column]
    return arrays.narrowed(array), fields


def _element_number(entry: Value, field: Field) -> int:
    if is_element(entry):
        return entry.number
    if not isinstance(entry, int) or not 0 <= entry < field.characteristic:
        raise no_element(entry, field)
    return entry
