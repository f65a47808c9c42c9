"""Arithmetic and comparisons on columns of integers, booleans and field elements."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from certlang.algebra.elements import Element
from certlang.interpreter.arithmetic import PYTHON
from certlang.interpreter.wide import Replay
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import multiply_steps
from certlang.values.packed import LARGEST
from certlang.values.types import Array, Value
from certlang.vectorize.bounds import OPERATORS, Bounds, magnitude
from certlang.vectorize.wide import CALL_STEPS, WHAT, Big, Column, dtype_for, flags

_MOST_TERMS = 30  # in the formula of a `Big`, before it is worked out
MOST_BITS = 512  # in a column of Python's integers


_COMPARISONS = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_FIELD_OPERATORS = {"+": "add", "-": "subtract", "*": "multiply"}


def lifted(value: Value) -> Column:
    """A column as it is, and a single number as a column whose data has no axis."""
    kind = type(value)
    if kind is Column:
        return value
    if (kind is int or kind is bool) and -LARGEST < value < LARGEST:
        return Column(np.array(value), 0, kind, int(value), int(value))
    if kind is Element and value.field.order < LARGEST:
        return Column(np.array(value.number), 0, value.field, value.number, value.number)
    raise Replay


def in_field(column: Column) -> bool:
    return column.sort is not int and column.sort is not bool


def elements(data: Array, field: Any) -> Column:
    return Column(data, len(data), field, 0, field.order - 1)


def numbers(column: Column) -> Column:
    """The same entries as integers: for field elements, their numbers."""
    if column.sort is bool:
        return Column(
            lambda: column.data.astype(np.int16), column.rows, int, column.low, column.high
        )
    return Column(lambda: column.data, column.rows, int, column.low, column.high)


def _operand(value: Value) -> Column:
    if type(value) is int and abs(value) >= LARGEST and value.bit_length() <= MOST_BITS:
        return Big(np.array(value, object), 0, int, value, value)
    return value if type(value) is Big else lifted(value)


def operate(symbol: str, left: Value, right: Value) -> Column:
    """An operator on two numbers, at least one of which is a column. Its result fits int64."""
    return lifted(arithmetic(symbol, left, right))


def arithmetic(symbol: str, left: Value, right: Value) -> Column:
    """The same, but the operands and the result may be `Big`."""
    a, b = _operand(left), _operand(right)
    if in_field(a) or in_field(b):
        return _in_field(symbol, lifted(a), lifted(b))
    if symbol not in OPERATORS:
        raise Replay
    for one, other in ((a, b), (b, a)) if symbol == "*" else ():
        if one.low == one.high == 1 and other.rows and other.sort is int:
            return other
    apply, bound, steps = OPERATORS[symbol]
    rows = a.rows or b.rows
    try:
        low, high = bound(a, b)
        dtype = dtype_for(min(low, a.low, b.low), max(high, a.high, b.high))
    except Replay:  # bounds grow faster than values do
        for column in (a, b):
            if type(column) is Column:
                column.tighten()
        low, high = bound(a, b)
        largest = max(-low, high, magnitude(a), magnitude(b))
        if largest >= LARGEST:
            return _on_objects(symbol, a, b, (low, high), largest.bit_length())
        dtype = dtype_for(-largest, largest)
    charge(CALL_STEPS + rows * (5 if b.rows and symbol in ("/", "//", "%") else steps), WHAT)
    if a.sort is b.sort is bool and symbol in ("&", "|", "xor", "min", "max"):
        return flags(apply(a.data, b.data))
    data = apply(a.data.astype(dtype, copy=False), b.data.astype(dtype, copy=False))
    return Column(data, rows, int, low, high)


def _on_objects(symbol: str, a: Column, b: Column, bounds: Bounds, bits: int) -> Column:
    if bits > MOST_BITS or symbol not in PYTHON or symbol == "/":
        raise Replay
    rows = a.rows or b.rows
    is_reduced = symbol == "%" and not b.rows and 0 < b.low < 1 << 31
    if is_reduced and (residues := _residues(a, b.low)) is not None:
        return residues

    def compute() -> Array:
        charge(rows * (40 + multiply_steps(bits, bits) * (3 if symbol == "^" else 1)), WHAT)
        reserve(4 * rows * (40 + bits // 7), WHAT)
        return PYTHON[symbol](a.data.astype(object, copy=False), b.data.astype(object, copy=False))

    charge(2 * CALL_STEPS, WHAT)
    if max(-bounds[0], bounds[1]) < LARGEST:
        return Column(compute().astype(dtype_for(*bounds)), rows, int, *bounds)
    terms = 1 + sum(getattr(column, "terms", 0) for column in (a, b))
    is_polynomial = symbol in ("+", "-", "*") or (symbol == "^" and type(b) is Column)
    if not is_polynomial or terms > _MOST_TERMS:
        return Big(compute(), rows, int, *bounds)
    result = Big(compute, rows, int, *bounds)
    result.formula, result.terms = (symbol, a, b), terms
    return result


def _residues(column: Column, modulus: int) -> Column | None:
    """A polynomial modulo something small is found without its large values."""
    if not column.rows:
        return lifted(column.low % modulus)
    if not isinstance(column, Big):
        return operate("%", column, modulus)
    if column.formula is None:
        return None
    symbol, a, b = column.formula
    left, right = _residues(a, modulus), b if symbol == "^" else _residues(b, modulus)
    if left is None or right is None:
        return None
    if symbol == "^":
        return modular_power(left, right, modulus)
    return operate("%", operate(symbol, left, right), modulus)


def modular_power(base: Column, exponent: Column, modulus: Value) -> Column:
    def times(a: Value, b: Value) -> Column:
        return operate("%", operate("*", a, b), modulus)

    return operate("%", _repeated_squaring(base, exponent, 1, times), modulus)


def _common_field(a: Column, b: Column) -> tuple[Any, Column, Column]:
    """The field of the operands, and their numbers in it: an integer n is 1 + ... + 1."""
    field = a.sort if in_field(a) else b.sort
    operands = []
    for column in (a, b):
        if in_field(column) and column.sort != field:
            raise Replay
        if in_field(column) or (column.low >= 0 and column.high < field.characteristic):
            operands.append(numbers(column))
        elif column.rows:
            operands.append(operate("%", column, field.characteristic))
        else:
            operands.append(lifted(column.low % field.characteristic))
    return field, operands[0], operands[1]


def _in_field(symbol: str, a: Column, b: Column) -> Column:
    if symbol == "^":
        return _field_power(a, b)
    field, a, b = _common_field(a, b)
    if symbol == "/":
        inverses = field.inverse(np.atleast_1d(b.data))
        symbol, b = "*", Column(inverses.reshape(b.data.shape), b.rows, int, 0, field.order - 1)
    if symbol not in _FIELD_OPERATORS:
        raise Replay
    if field.degree == 1:
        return elements(operate("%", operate(symbol, a, b), field.order).data, field)
    operation, order = getattr(field, _FIELD_OPERATORS[symbol]), field.order
    if 4 * order * order > (a.rows or b.rows):
        return elements(operation(a.data, b.data), field)
    table = operation(*np.divmod(np.arange(order * order), order))
    row = operate("*", a, order) if a.rows else a.low * order
    return _looked_up(table, operate("+", row, b), field)


def _looked_up(table: Array, places: Column, field: Any) -> Column:
    charge(2 * CALL_STEPS + 2 * places.rows, WHAT)
    return elements(table.astype(dtype_for(0, field.order)).take(places.data), field)


def _field_power(base: Column, exponent: Column) -> Column:
    if in_field(exponent):
        raise Replay
    field = base.sort
    if not exponent.rows and exponent.low > 2 and 8 * field.order < base.rows:
        return _looked_up(field.power(np.arange(field.order), exponent.low), base, field)
    if not exponent.rows and not 0 < exponent.low < 64:
        return elements(field.power(base.data, exponent.low), field)
    return _repeated_squaring(base, exponent, field.element(1), lambda x, y: operate("*", x, y))


def _repeated_squaring(
    base: Column, exponent: Column, one: Value, times: Callable[[Value, Value], Column]
) -> Column:
    if exponent.low < 0:
        exponent.tighten()
    if exponent.low < 0:
        raise Replay
    rows = base.rows or exponent.rows
    base, unit = filled(base, rows), filled(one, rows)
    result = unit
    for bit in reversed(range(exponent.high.bit_length())):
        result = result if result is unit else times(result, result)
        if exponent.rows:
            chosen = np.where(exponent.data >> bit & 1, base.data, unit.data)
            low, high = min(base.low, unit.low), max(base.high, unit.high)
            result = times(result, Column(chosen, rows, base.sort, low, high))
        elif exponent.low >> bit & 1:
            result = base if result is unit else times(result, base)
    return result


def compare(symbol: str, left: Value, right: Value) -> Column:
    a, b = _operand(left), _operand(right)
    if in_field(a) or in_field(b):
        if symbol not in ("==", "!=") and a.sort != b.sort:
            raise Replay
        _, a, b = _common_field(lifted(a), lifted(b))
    if Big in (type(a), type(b)):  # NumPy cannot compare booleans with a large integer
        a, b = (numbers(side) if side.sort is bool else side for side in (a, b))
    charge(CALL_STEPS + (a.rows or b.rows) * (25 if Big in (type(a), type(b)) else 1), WHAT)
    return flags(_COMPARISONS[symbol](a.data if a.rows else a.low, b.data if b.rows else b.low))


def nonzero(column: Column) -> Column:
    return column if column.sort is bool else compare("!=", column, 0)


def filled(value: Value, rows: int) -> Column:
    """A column as it is, and a single number in every row."""
    column = lifted(value)
    if column.rows:
        return column
    dtype = bool if column.sort is bool else dtype_for(column.low, column.high)
    return Column(
        lambda: np.full(rows, column.low, dtype), rows, column.sort, column.low, column.high
    )
