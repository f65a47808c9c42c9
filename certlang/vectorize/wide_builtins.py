"""The built-ins that can take columns. Any other is called for each row."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from functools import partial
from types import NoneType

import numpy as np

from certlang.interpreter.builtins.arguments import MISSING
from certlang.interpreter.comparisons import truth
from certlang.interpreter.comprehensions import Lanes
from certlang.interpreter.evaluate import entries_of
from certlang.interpreter.functions import Builtin, Keywords, call
from certlang.interpreter.operators import add, floor_divide, modulo, multiply, power, subtract
from certlang.runtime.budget import charge
from certlang.values.arrays import row_keys
from certlang.values.types import List, Set, Stream, Value, Vec
from certlang.vectorize import columns, wide_sequences
from certlang.vectorize.columns import compare, filled, lifted, numbers, operate
from certlang.vectorize.nested_loops import collected, length
from certlang.vectorize.packed import as_rows, flattened, row_values, side_by_side
from certlang.vectorize.ragged import Ragged
from certlang.vectorize.reductions import decided_within, sum_within
from certlang.vectorize.row_numerals import mixed_digits
from certlang.vectorize.searches import value_or_default
from certlang.vectorize.sources import WideRange, progression
from certlang.vectorize.subsets import bit_counts, support_of
from certlang.vectorize.tabulating import tabulated
from certlang.vectorize.wide import (
    CALL_STEPS,
    LARGEST,
    WHAT,
    WIDE_TYPES,
    Bundle,
    Column,
    Replay,
    Selection,
    Subsets,
    concrete,
    counting,
    first_wide,
    selected,
    sequence,
    unpacked,
)
from certlang.vectorize.wide_collections import each
from certlang.vectorize.wide_sequences import factors


def call_on_columns(function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if hasattr(function, "characteristic") and len(arguments) == 1 and not keywords:
        return _in_field(function, arguments[0])
    wide = _WIDE.get(function.name) if type(function) is Builtin else None
    if wide is None:
        return _row_by_row(function, arguments, keywords)
    try:
        return wide(*arguments, **keywords)
    except TypeError as error:
        if error.__traceback__ is None or error.__traceback__.tb_next is not None:
            raise
        raise Replay from None  # these arguments have no version for columns


def _row_by_row(function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """Call it once for each different row of arguments, if it gives numbers."""
    varying = [concrete(value) for value in arguments if type(value) in WIDE_TYPES]
    if not WIDE_TYPES.isdisjoint(map(type, (function, *keywords.values()))):
        raise Replay
    rows = first_wide(arguments).rows
    keys = row_keys(as_rows(Bundle(tuple, varying), rows)[1].astype(int))
    charge(10 * CALL_STEPS + 60 * rows, WHAT)
    distinct, places = np.unique(keys, return_inverse=True)
    samples = np.empty(len(distinct), int)
    samples[places] = np.arange(rows)
    given = [
        row_values(value, len(samples)) for value in selected(arguments, Selection.of(samples))
    ]
    results = List()
    for row in zip(*given, strict=True):
        results.append(unpacked(call(function, row, keywords)))
        if len(results) == 1:
            flattened(results[0])  # to give up at once on other values
    return tabulated(results).at(Column(places, rows, int, 0, len(samples) - 1))


def _in_field(field: Value, value: Value) -> Value:
    if isinstance(value, Bundle) and value.cls is not Stream:
        items = [_in_field(field, item) for item in value.items]
        return sequence(List if value.cls is List else Vec, items)
    if type(value) not in WIDE_TYPES:
        return field(value)
    column = _integers(value)
    if field.degree == 1:
        column = operate("%", column, field.order)
    elif column.low < 0 or column.high >= field.order:
        column.tighten()
    if column.low < 0 or column.high >= lifted(field.order).low:
        raise Replay
    return columns.elements(column.data, field)


def _integers(value: Value, /) -> Value:
    """The value, if it is an integer or a column of them."""
    if lifted(value).sort is not int:
        raise Replay
    return value


def _int(value: Value, /) -> Value:
    if isinstance(value, Bundle) and value.cls is Vec:
        return sequence(Vec, [_int(item) for item in value.items])
    column = lifted(value)
    return numbers(column) if column.rows else column.low


def _abs(value: Value, /) -> Column:
    column = _integers(value)
    charge(CALL_STEPS + column.rows, WHAT)
    return Column(np.abs(column.data), column.rows, int, 0, max(-column.low, column.high))


def _isqrt(value: Value, /) -> Column:
    column = _integers(value)
    column.tighten()
    if column.low < 0 or column.high >= 1 << 52:
        raise Replay
    charge(CALL_STEPS + 4 * column.rows, WHAT)
    # Below 2^52, a correctly rounded root of n < k^2 stays below k.
    roots = np.sqrt(column.data, dtype=np.float64).astype(np.int32)
    return Column(roots, column.rows, int, 0, 1 << (column.high.bit_length() + 1) // 2)


def _of_integers(symbol: str) -> Callable[..., Value]:
    def fold(a: Value, b: Value, /, *more: Value) -> Value:
        first = filled(_integers(a), first_wide((b, *more)).rows) if type(a) is int and more else a
        return functools.reduce(partial(operate, symbol), map(_integers, (first, b, *more)))

    return fold


def _pow(base: Value, exponent: Value, modulus: Value = None, /) -> Value:
    if modulus is None:
        return power(base, exponent)
    rows = first_wide((base, exponent, modulus)).rows
    base = operate("%", filled(_integers(base), rows), _integers(modulus))
    if type(exponent) is int is type(modulus) and exponent < 0 and modulus > 1:
        inverse = columns.modular_power(base, lifted(modulus - 2), modulus)  # if that is prime
        if not compare("==", modulo(multiply(base, inverse), modulus), 1).data.all():
            raise Replay
        base, exponent = inverse, -exponent
    return columns.modular_power(base, lifted(_integers(exponent)), modulus)


def _digits(n: Value, base: Value = 10, length: Value = None) -> Value:
    if type(base) is not int or not 2 <= base < LARGEST or type(length) not in (int, NoneType):
        raise Replay
    _integers(n).tighten()
    powers = [base**i for i in range(1, 62 // (base.bit_length() - 1)) if base**i <= n.high]
    width = len(powers) + 1 if length is None else length
    if not 0 < width < 63 or n.low < 0 or n.high >= base**width:
        raise Replay
    digits = mixed_digits(n, [base] * width)
    if length is not None or n.low >= max(powers, default=0):
        return Bundle(Vec, digits)
    size: Value = functools.reduce(add, [compare(">=", n, power) for power in powers], 1)
    flat = side_by_side(digits, n.rows).reshape(-1)
    start = subtract(multiply(counting(1, n.rows + 1), width), size)
    return Ragged(Vec, Column(flat, len(flat), int, 0, base - 1), start, size)


def _len(value: Value, /) -> Value:
    if isinstance(value, Lanes):
        return sum_within(value, counts_only=True)
    if not isinstance(value, (Bundle, Ragged, Subsets, WideRange)):
        raise Replay
    return length(value)


def _sum(values: Value, /, start: Value = 0) -> Value:
    if type(values) not in WIDE_TYPES:
        raise Replay
    return sum_within(values, start)


def _number(value: Value) -> Value:
    lifted(value)
    return value


def _vector(value: Value) -> Value:
    if type(value) is Subsets or getattr(value, "cls", None) is Set:
        raise Replay
    return value


def _flat(value: Value) -> Sequence[Value]:
    """The entries of a sequence of numbers."""
    return list(map(_number, entries_of(value)))


def _vec(*values: Value) -> Value:
    if len(values) == 1 and type(values[0]) is not Column:
        values = tuple(entries_of(values[0]))
    return sequence(Vec, _flat(sequence(tuple, values)))


def _accumulate(values: Value, /) -> Value:
    return sequence(Stream, list(itertools.accumulate(_flat(values), add)))


def _range(first: Value, stop: Value = MISSING, step: Value = 1, /) -> Value:
    return progression(0, first, 1) if stop is MISSING else progression(first, stop, step)


_WIDE: dict[str, Callable[..., Value]] = {
    "abs": _abs,
    "accumulate": _accumulate,
    "all": lambda values, /: decided_within("all", values),
    "any": lambda values, /: decided_within("any", values),
    "bit_count": lambda value, /: bit_counts(_abs(value)),
    "bool": lambda value, /: truth(value),
    "ceil": _integers,
    "chain": wide_sequences.chain,
    "combinations": partial(wide_sequences.selections, itertools.combinations),
    "combinations_with_replacement": partial(
        wide_sequences.selections, itertools.combinations_with_replacement
    ),
    "count": wide_sequences.count,
    "digits": _digits,
    "distinct": wide_sequences.distinct,
    "divmod": lambda a, b, /: sequence(tuple, [floor_divide(_integers(a), b), modulo(a, b)]),
    "enumerate": wide_sequences.enumerate_,
    "filter": wide_sequences.filter_,
    "floor": _integers,
    "gcd": _of_integers("gcd"),
    "get": value_or_default,
    "index": wide_sequences.index,
    "int": _int,
    "isqrt": _isqrt,
    "lcm": _of_integers("lcm"),
    "len": _len,
    "list": lambda values, /: collected(List, values),
    "map": wide_sequences.map_,
    "max": partial(wide_sequences.extreme, "max"),
    "min": partial(wide_sequences.extreme, "min"),
    "permutations": partial(wide_sequences.selections, itertools.permutations),
    "pow": _pow,
    "prod": lambda values, /: functools.reduce(multiply, map(_number, factors(values)), 1),
    "product": wide_sequences.product,
    "range": _range,
    "reduce": wide_sequences.reduce,
    "reversed": wide_sequences.reversed_,
    "round": _integers,
    "set": lambda values, /: values if type(values) is Subsets else collected(Set, values),
    "sorted": wide_sequences.sorted_,
    "sum": _sum,
    "support": lambda values, /: support_of(_flat(_vector(values))),
    "tuple": lambda values, /: collected(tuple, values),
    "vec": _vec,
    "weight": lambda values, /: sum_within(each(lambda x: truth(_number(x)), _vector(values))),
    "xor": _of_integers("xor"),
    "zip": wide_sequences.zip_,
}
