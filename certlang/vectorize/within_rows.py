"""The built-ins on numbers, vectors and words, where each row has its own arguments."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from types import NoneType

import numpy as np

from certlang.algebra.exact import determinant_by_minors
from certlang.interpreter import operators
from certlang.interpreter.builtins.arguments import MISSING
from certlang.interpreter.comparisons import truth
from certlang.interpreter.engine import sequence
from certlang.interpreter.evaluate import entries_of
from certlang.interpreter.functions import Keywords, builtin, call
from certlang.interpreter.operators import add, floor_divide, modulo, multiply, subtract
from certlang.interpreter.wide import WIDE_TYPES, Replay, WideNumber, entries
from certlang.runtime.budget import charge
from certlang.values.arrays import row_keys
from certlang.values.packed import LARGEST, unpacked
from certlang.values.types import List, Set, Stream, Value, Vec
from certlang.vectorize import columns, nested_loops, reals
from certlang.vectorize.columns import compare, filled, lifted, numbers, operate
from certlang.vectorize.combinatorial import WideTuples
from certlang.vectorize.containers import each
from certlang.vectorize.nested_loops import InnerLoop, blocks_first, collected
from certlang.vectorize.numbering import mixed_digits
from certlang.vectorize.products import sum_over_zip
from certlang.vectorize.progressions import WideRange, progression
from certlang.vectorize.ragged import Ragged, as_text, is_text
from certlang.vectorize.reals import Reals
from certlang.vectorize.reductions import sum_within
from certlang.vectorize.sequences import factors
from certlang.vectorize.sources import source_of
from certlang.vectorize.subsets import bit_counts, support_of
from certlang.vectorize.tables import as_rows, flattened, side_by_side
from certlang.vectorize.wide import (
    CALL_STEPS,
    WHAT,
    Big,
    Bundle,
    Column,
    Selection,
    Subsets,
    Words,
    codes_of,
    concrete,
    counting,
    first_wide,
    row_values,
    selected,
    word_of,
)


def for_each_row(function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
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
            flattened(results[0], with_reals=True)  # to give up at once on other values
    return source_of(results).at(Column(places, rows, int, 0, len(samples) - 1))


def in_field(field: Value, value: Value) -> Value:
    if isinstance(value, Bundle) and value.cls is not Stream:
        items = [in_field(field, item) for item in value.items]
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


def _numeral(words: Words, base: Value) -> Column:
    """The integers that words of plain digits spell."""
    if type(base) is not int or not 2 <= base <= 10 or len(words) > 512:
        raise Replay
    number: Value = 0
    for code in words.codes.items:
        digit = operate("-", filled(code, words.rows), ord("0"))
        if digit.low < 0 or digit.high >= base:
            digit.tighten()
        if digit.low < 0 or digit.high >= base:
            raise Replay
        number = add(multiply(number, base), digit)
    return number


def integer(value: Value, /, base: Value = None) -> Value:
    if base is not None:
        if type(value) is not Words:
            raise Replay
        return _numeral(value, base)
    if isinstance(value, Bundle) and value.cls is Vec:
        return sequence(Vec, [integer(item) for item in value.items])
    if type(value) is Reals:
        return reals.rounded("int", value)
    if type(value) is Words:
        return _numeral(value, 10)
    column = lifted(value)
    return numbers(column) if column.rows else column.low


def rounded(name: str, value: Value, /) -> Column:
    return reals.rounded(name, value) if type(value) is Reals else _integers(value)


def bit_count(value: Value, /) -> Column:
    if type(value) is Big:
        charge(CALL_STEPS + 100 * value.rows, WHAT)
        counts = np.fromiter(map(int.bit_count, value.data), np.int16, value.rows)
        return Column(counts, value.rows, int, 0, columns.MOST_BITS)
    return bit_counts(absolute(_integers(value)))


def quotient_and_remainder(a: Value, b: Value, /) -> Value:
    return sequence(tuple, [floor_divide(_number(a), b), modulo(a, b)])


def absolute(value: Value, /) -> Value:
    if type(value) in (Reals, Big):
        return reals.apply("abs", value)
    column = _integers(value)
    charge(CALL_STEPS + column.rows, WHAT)
    return Column(np.abs(column.data), column.rows, int, 0, max(-column.low, column.high))


def isqrt(value: Value, /) -> Column:
    column = _integers(value)
    column.tighten()
    if column.low < 0 or column.high >= 1 << 52:
        raise Replay
    charge(CALL_STEPS + 4 * column.rows, WHAT)
    # Below 2^52, a correctly rounded root of n < k^2 stays below k.
    roots = np.sqrt(column.data, dtype=np.float64).astype(np.int32)
    return Column(roots, column.rows, int, 0, 1 << (column.high.bit_length() + 1) // 2)


def of_integers(symbol: str, a: Value, b: Value, /, *more: Value) -> Value:
    """`gcd`, `lcm` or `xor`."""
    first = filled(_integers(a), first_wide((b, *more)).rows) if type(a) is int and more else a
    return functools.reduce(partial(operate, symbol), map(_integers, (first, b, *more)))


def power(base: Value, exponent: Value, modulus: Value = None, /) -> Value:
    if modulus is None:
        return operators.power(base, exponent)
    rows = first_wide((base, exponent, modulus)).rows
    base = operate("%", filled(_integers(base), rows), _integers(modulus))
    if type(exponent) is int is type(modulus) and exponent < 0 and modulus > 1:
        inverse = columns.modular_power(base, lifted(modulus - 2), modulus)  # if that is prime
        if not compare("==", modulo(multiply(base, inverse), modulus), 1).data.all():
            raise Replay
        base, exponent = inverse, -exponent
    return columns.modular_power(base, lifted(_integers(exponent)), modulus)


def digits(n: Value, base: Value = 10, length: Value = None) -> Value:
    if type(base) is not int or not 2 <= base < LARGEST or type(length) not in (int, NoneType):
        raise Replay
    _integers(n).tighten()
    powers = [base**i for i in range(1, 62 // (base.bit_length() - 1)) if base**i <= n.high]
    width = len(powers) + 1 if length is None else length
    if not 0 < width < 63 or n.low < 0 or n.high >= base**width:
        raise Replay
    found = mixed_digits(n, [base] * width)
    if length is not None or n.low >= max(powers, default=0):
        return Bundle(Vec, found)
    size: Value = functools.reduce(add, [compare(">=", n, unit) for unit in powers], 1)
    flat = side_by_side(found, n.rows).reshape(-1)
    start = subtract(multiply(counting(1, n.rows + 1), width), size)
    return Ragged(Vec, Column(flat, len(flat), int, 0, base - 1), start, size)


def length(value: Value, /) -> Value:
    if isinstance(value, InnerLoop):
        return sum_within(value, counts_only=True)
    if not isinstance(value, (Bundle, Ragged, Subsets, WideRange, WideTuples, Words)):
        raise Replay
    return nested_loops.length(value)


def total(values: Value, /, start: Value = 0) -> Value:
    if type(values) not in WIDE_TYPES:
        raise Replay
    if type(start) is int:
        with suppress(Replay):
            return add(sum_over_zip(values), start) if start else sum_over_zip(values)
    return blocks_first(lambda loop: sum_within(loop, start), values)


def _number(value: Value) -> Value:
    if not reals.is_real(value):
        lifted(value)
    return value


def _vector(value: Value) -> Value:
    if type(value) is Subsets or getattr(value, "cls", None) is Set:
        raise Replay
    return value


def _flat(value: Value) -> Sequence[Value]:
    """The entries of a sequence of numbers."""
    return list(map(_number, entries_of(value)))


def vec(*values: Value) -> Value:
    if len(values) == 1 and not isinstance(values[0], WideNumber):
        values = tuple(entries_of(values[0]))
    return sequence(Vec, _flat(sequence(tuple, values)))


def accumulate(values: Value, /) -> Value:
    return sequence(Stream, list(itertools.accumulate(_flat(values), add)))


def range_(first: Value, stop: Value = MISSING, step: Value = 1, /) -> Value:
    return progression(0, first, 1) if stop is MISSING else progression(first, stop, step)


def set_(values: Value, /) -> Value:
    return values if type(values) is Subsets else collected(Set, values)


def product(values: Value, /) -> Value:
    return functools.reduce(multiply, map(_number, factors(values)), 1)


def support(values: Value, /) -> Value:
    return support_of(_flat(_vector(values)))


def weight(values: Value, /) -> Value:
    return sum_within(each(lambda x: truth(_number(x)), _vector(values)))


def determinant(matrix: Value, /) -> Value:
    rows = [_flat(_vector(row)) for row in entries_of(_vector(matrix))]
    if not 1 < len(rows) <= 7 or any(len(row) != len(rows) for row in rows):
        raise Replay
    sorts = {getattr(x, "sort", getattr(x, "field", int)) for row in rows for x in row} - {bool}
    if len(sorts) > 1:
        raise Replay
    return determinant_by_minors(rows, add, subtract, multiply)


def text(value: Value, /) -> Value:
    """`str`."""
    if is_text(value):
        return value
    if type(value) is not Column or value.sort is not int or value.data.min() < 0:
        return for_each_row(builtin("str"), [value], {})
    return _numerals(value, 10)


def binary_text(value: Value, /) -> Value:
    if type(value) is not Column or value.sort is not int or value.data.min() < 0:
        return for_each_row(builtin("bin"), [value], {})
    return add("0b", _numerals(value, 2))


def _numerals(value: Column, base: int) -> Value:
    found = digits(value, base)
    if isinstance(found, Ragged):
        return as_text(Ragged(tuple, add(found.members, ord("0")), found.start, found.size))
    return as_text(Bundle(tuple, [add(digit, ord("0")) for digit in found.items]))


def code_point(letter: Value, /) -> Value:
    if type(letter) is not Words or len(letter) != 1:
        raise Replay
    return letter.codes.items[0]


def joined_text(separator: Value, texts: Value, /) -> Value:
    between = () if type(separator) is str and not separator else entries(codes_of(separator))
    codes = [code for text in entries_of(texts) for code in (*between, *entries(codes_of(text)))]
    return word_of(sequence(tuple, codes[len(between) :]))
