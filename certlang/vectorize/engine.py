"""The engine's side of `certlang.interpreter.engine`: each operation goes to its wide version."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce

from certlang.interpreter import vectors
from certlang.interpreter.comparisons import COMPARISONS, are_alike, both, either, equal
from certlang.interpreter.comprehensions import Generated
from certlang.interpreter.context import accounted
from certlang.interpreter.engine import Engine, sequence
from certlang.interpreter.functions import Builtin, Function, builtin
from certlang.interpreter.operators import BINARY, add, subtract
from certlang.interpreter.views import View
from certlang.interpreter.wide import Replay, WideNumber, class_of, entries
from certlang.runtime.budget import charge
from certlang.values.packed import unpacked
from certlang.values.types import Set, Value, Vec
from certlang.vectorize import (
    branches,
    collecting,
    columns,
    containers,
    down_rows,
    products,
    reals,
    searches,
    within_rows,
)
from certlang.vectorize.builtins import WAYS
from certlang.vectorize.loops import parts_of, values_of
from certlang.vectorize.nested_loops import InnerLoop, WideFunction, collected, unrolled
from certlang.vectorize.progressions import WideRange, progression
from certlang.vectorize.ragged import Ragged, as_codes, is_text
from certlang.vectorize.reals import Reals
from certlang.vectorize.wide import (
    Bundle,
    Column,
    Subsets,
    Words,
    concrete,
    first_wide,
    flags,
)

_LONG_OPERATORS = {"@": products.matrix_product, "+": down_rows.concatenated}


class _Columns:
    collect = staticmethod(collecting.collect)
    entries = staticmethod(unrolled)
    branch = staticmethod(branches.branch)

    def elements(self, generated: Generated) -> Iterator[Value]:
        return values_of(parts_of(generated, whole=False))

    def on_long(self, name: str, arguments: Sequence[Value], named: Mapping[str, Value]) -> Value:
        with suppress(Replay):
            if name in _LONG_OPERATORS:
                return _LONG_OPERATORS[name](*arguments)
            if name in WAYS and (way := WAYS[name].down_rows) is not None:
                return _fitted(way, (builtin(name).function, *arguments), named)
        return NotImplemented

    def unary(self, symbol: str, value: Value) -> Value:
        if symbol == "not":
            return flags(~value.data)
        if symbol == "bool":
            return _truth(value)
        if symbol == "~":
            if not isinstance(value, Column) or columns.in_field(value):
                raise Replay
            return subtract(-1, value)
        if not isinstance(value, WideNumber) and class_of(value) is not Vec:
            raise Replay
        return BINARY[symbol](0, value)

    def binary(self, symbol: str, a: Value, b: Value) -> Value:
        if symbol == "..":
            return progression(a, add(b, 1), 1)
        if vectors.is_container(type(a)) or vectors.is_container(type(b)):
            return accounted(_on_containers, symbol, unpacked(a), unpacked(b))
        if reals.is_real(a) or reals.is_real(b):
            return reals.operate(symbol, a, b)
        try:
            return columns.arithmetic(symbol, a, b)
        except Replay:
            if symbol not in ("/", "^"):
                raise
        return reals.operate(symbol, a, b)

    def compare(self, symbol: str, a: Value, b: Value) -> Value:
        if symbol == "in" and type(a) is not View:
            return searches.rows_in(b, a)
        if View in (type(a), type(b)):
            raise Replay
        if symbol == "is":
            return type(b) is Column and b.sort is bool and equal(a, b)
        if symbol == "==" and (concrete(a) is None or concrete(b) is None):
            return False
        if reals.is_real(a) or reals.is_real(b):
            return reals.compare(symbol, a, b)
        if isinstance(a, Column) or isinstance(b, Column):
            return columns.compare(symbol, a, b)
        if is_text(a) or is_text(b):
            a, b = as_codes(a), as_codes(b)
        if not are_alike(a, b):
            return containers.compared(symbol, a, b)
        pairs = list(zip(entries(a), entries(b), strict=False))
        if symbol == "==":
            return len(a) == len(b) and reduce(both, (equal(x, y) for x, y in pairs))
        result = COMPARISONS[symbol](len(a), len(b))
        for x, y in reversed(pairs):
            result = either(COMPARISONS[symbol[0]](x, y), both(equal(x, y), result))
        return result

    def subscript(self, value: Value, index: Value) -> Value:
        if type(index) is slice:
            return containers.sliced(value, index)
        return searches.rows_at(value, index)

    def call(
        self, function: Value, arguments: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        if type(function) is WideFunction:
            return function.function.apply(arguments, named)
        if hasattr(function, "characteristic") and len(arguments) == 1 and not named:
            return within_rows.in_field(function, arguments[0])
        ways = WAYS.get(function.name) if type(function) is Builtin else None
        if ways is None or ways.within_rows is None:
            return within_rows.for_each_row(function, arguments, named)
        return _fitted(ways.within_rows, arguments, named)

    def display(self, cls: type, items: Sequence[Value]) -> Value:
        return collected(Set, sequence(tuple, items)) if cls is Set else Bundle(cls, items)

    def enclose(self, value: Function | Generated) -> Value:
        if isinstance(value, Function):
            return WideFunction(value, first_wide(value.template).rows)
        rows = first_wide([value.iterable, *value.frame]).rows
        return InnerLoop(value.plan, value.frame, value.iterable, rows)


ENGINE: Engine = _Columns()


def _fitted(
    function: Callable[..., Value], arguments: Sequence[Value], named: Mapping[str, Value]
) -> Value:
    try:
        return function(*arguments, **named)
    except TypeError as error:
        if error.__traceback__ is None or error.__traceback__.tb_next is not None:
            raise
        raise Replay from None  # these arguments have no version for columns


def _truth(value: Value) -> Value:
    if isinstance(value, Column):
        return columns.nonzero(value)
    if type(value) is Reals:
        return reals.compare("!=", value, 0)
    if isinstance(value, (Bundle, Words)):
        return True
    if type(value) is Subsets:
        return columns.nonzero(value.masks)
    if isinstance(value, (Ragged, WideRange)):
        return columns.nonzero(value.size)
    raise Replay


def _on_containers(symbol: str, a: Value, b: Value) -> Value:
    charge(2000, "applying an operator")
    if symbol == "@":
        with suppress(Replay):
            return products.dot(a, b)
        return vectors.matrix_product(a, b, BINARY)
    if class_of(a) is Vec or class_of(b) is Vec:
        return vectors.entrywise(symbol, a, b, BINARY[symbol])
    if symbol == "+":
        return containers.concatenated(a, b)
    if symbol == "*" and (type(a) is int or type(b) is int):
        return containers.repeated(*((b, a) if type(a) is int else (a, b)))
    return containers.combined(symbol, a, b)
