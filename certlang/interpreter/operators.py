"""The operators of the language on any values: numbers, vectors, sequences and collections."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from fractions import Fraction

from certlang.interpreter import vectors
from certlang.interpreter.arithmetic import PYTHON, mismatch, on_rationals, on_scalars
from certlang.interpreter.comparisons import contains, equal, less, less_equal, truth
from certlang.interpreter.context import accounted
from certlang.interpreter.engine import engine, is_long
from certlang.interpreter.subscripts import subscript
from certlang.interpreter.vectors import Operator
from certlang.interpreter.views import as_list
from certlang.interpreter.wide import WIDE_TYPES, Wide
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values.containers import make_dict
from certlang.values.packed import SPECIAL_TYPES, unpacked
from certlang.values.text import show
from certlang.values.types import Collection, List, Packed, Set, Stream, Value, Vec, kind_of

__all__ = [
    "BINARY",
    "UNARY",
    "add",
    "bit_and",
    "bit_or",
    "contains",
    "divide",
    "equal",
    "floor_divide",
    "less",
    "less_equal",
    "matmul",
    "modulo",
    "multiply",
    "negative",
    "power",
    "shift_left",
    "shift_right",
    "subscript",
    "subtract",
    "truth",
]

_SMALL_BITS = 400  # arithmetic on less costs no more than the evaluator's step
_COLLECTIONS = (Set, list, range, Stream, Packed, Collection)
_ALGEBRA = {"*": "multiply", "^": "power", "|": "unite", "&": "intersect", "-": "subtract"}


class _Sort(Enum):
    RATIONAL = auto()
    SCALAR = auto()
    WIDE = auto()
    CONTAINER = auto()


class _Sorts(dict[type, _Sort]):
    """`isinstance` is slow on abstract classes."""

    def __missing__(self, kind: type) -> _Sort:
        if issubclass(kind, (int, Fraction)):
            self[kind] = _Sort.RATIONAL
        elif issubclass(kind, Wide):
            self[kind] = _Sort.WIDE
        elif vectors.is_container(kind):
            self[kind] = _Sort.CONTAINER
        else:
            self[kind] = _Sort.SCALAR
        return self[kind]


_SORTS = _Sorts()
_RATIONAL, _SCALAR, _WIDE, _CONTAINER = _Sort


def _general(symbol: str, a: Value, b: Value) -> Value:
    left, right = _SORTS[type(a)], _SORTS[type(b)]
    if left is _WIDE or right is _WIDE:
        return engine().binary(symbol, a, b)
    if left is _CONTAINER or right is _CONTAINER:
        if (symbol, type(a), type(b)) in vectors.SMALL_CASES:
            result = vectors.on_small_vectors(symbol, a, b)
            if result is not None:
                return result
        return accounted(_on_containers, symbol, a, b)
    if left is right is _RATIONAL:
        return on_rationals(symbol, a, b)
    return on_scalars(symbol, a, b)


def _operator(symbol: str, divides: bool = False) -> Operator:
    native = PYTHON[symbol]

    def apply(a: Value, b: Value) -> Value:
        if (
            type(a) is int is type(b)
            and a.bit_length() + b.bit_length() < _SMALL_BITS
            and (b or not divides)
        ):
            return native(a, b)
        return _general(symbol, a, b)

    return apply


def _growing_operator(symbol: str) -> Operator:
    native = PYTHON[symbol]

    def apply(a: Value, b: Value) -> Value:
        if type(a) is int is type(b) and 0 <= b < 200 and a.bit_length() * (b + 1) < _SMALL_BITS:
            return native(a, b)
        return _general(symbol, a, b)

    return apply


add, subtract, multiply, bit_and, bit_or = map(_operator, "+-*&|")
floor_divide, modulo = _operator("//", divides=True), _operator("%", divides=True)
power, shift_left, shift_right = map(_growing_operator, ("^", "<<", ">>"))


def divide(a: Value, b: Value) -> Value:
    if (
        type(a) is int is type(b)
        and a >= 0
        and b > 0
        and a.bit_length() < _SMALL_BITS
        and not a % b
    ):
        return a // b
    return _general("/", a, b)


def matmul(a: Value, b: Value) -> Value:
    return _general("@", a, b)


def interval(first: Value, last: Value) -> Value:
    if type(first) in WIDE_TYPES or type(last) in WIDE_TYPES:
        return engine().binary("..", first, last)
    for end in (first, last):
        if not isinstance(end, int):
            message = f"the ends of a..b must be integers, but {show(end)} is {kind_of(end)}"
            hint = "divide with //" if isinstance(end, Fraction) else None
            raise Malformed("wrong-type", message, hint)
    subtract(last, first)  # what `range` does to find its length
    return range(first, last + 1)


def negative(value: Value) -> Value:
    return _signed("-", subtract, value)


def _signed(symbol: str, operator: Operator, value: Value) -> Value:
    if type(value) in WIDE_TYPES:
        return engine().unary(symbol, value)
    if _SORTS[type(value)] is _CONTAINER and type(value) is not Vec:
        message = f"`{symbol}` does not apply to {kind_of(value)}"
        hint = "vec(x) makes a vector" if isinstance(value, (tuple, list)) else None
        raise Malformed("wrong-type", message, hint)
    return operator(0, value)


def _invert(value: Value) -> Value:
    if type(value) in WIDE_TYPES:
        return engine().unary("~", value)
    if not isinstance(value, int):
        raise Malformed("wrong-type", f"`~` does not apply to {kind_of(value)}")
    return subtract(-1, value)


UNARY: dict[str, Callable[[Value], Value]] = {
    "-": negative,
    "+": lambda value: _signed("+", add, value),
    "~": _invert,
}
BINARY: dict[str, Operator] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "//": floor_divide,
    "%": modulo,
    "^": power,
    "**": power,
    "@": matmul,
    "&": bit_and,
    "|": bit_or,
    "<<": shift_left,
    ">>": shift_right,
    "..": interval,
}


def _on_containers(symbol: str, a: Value, b: Value) -> Value:
    charge(2000, "applying an operator")
    if symbol in ("@", "+") and (_is_long_array(a, symbol) or _is_long_array(b, symbol)):
        result = engine().on_long(symbol, (a, b), {})
        if result is not NotImplemented:
            return result
    if symbol == "@":
        return vectors.matrix_product(unpacked(a), unpacked(b), BINARY)
    if type(a) is Vec or type(b) is Vec:
        return vectors.entrywise(symbol, unpacked(a), unpacked(b), BINARY[symbol])
    if symbol == "+":
        return _concatenated(as_list(unpacked(a)), as_list(unpacked(b)))
    if symbol == "*" and (isinstance(a, int) or isinstance(b, int)):
        return _repeated(as_list(unpacked(a)), as_list(unpacked(b)))
    if symbol == "|" and isinstance(a, dict) and isinstance(b, dict):
        return make_dict([*a.items(), *b.items()])
    partner = int if symbol == "^" else _COLLECTIONS
    if symbol in _ALGEBRA and isinstance(a, _COLLECTIONS) and isinstance(b, partner):
        return _on_collections(symbol, a, b)
    raise mismatch(symbol, a, b)


def _is_long_array(value: Value, symbol: str) -> bool:
    """Whether it is a long packed list or, as a factor, a matrix of some size."""
    if type(value) in SPECIAL_TYPES:
        return is_long(value, 2 if symbol == "@" else 1)
    is_matrix = isinstance(value, (tuple, list)) and value and isinstance(value[0], (tuple, list))
    return symbol == "@" and bool(is_matrix) and is_long(value, 2)


def _on_collections(symbol: str, a: Value, b: Value) -> Value:
    from certlang.expanders import algebra

    if symbol == "*" and isinstance(a, Collection) and hasattr(a, "__mul__"):
        direct_product = a.__mul__(b)
        if direct_product is not NotImplemented:
            return direct_product
    return getattr(algebra, _ALGEBRA[symbol])(a, b)


def _concatenated(a: Value, b: Value) -> Value:
    cls = type(a)
    if cls is not type(b) or cls not in (tuple, List, str):
        raise mismatch("+", a, b)
    _charge_copy(len(a) + len(b))
    return List(a + b) if cls is List else a + b


def _repeated(a: Value, b: Value) -> Value:
    items, times = (b, a) if isinstance(a, int) else (a, b)
    if type(items) not in (tuple, List, str):
        raise mismatch("*", a, b)
    times = max(times, 0) if len(items) else 0
    _charge_copy(len(items) * times)
    return List(items * times) if type(items) is List else items * times


def _charge_copy(count: int) -> None:
    charge(12 * count, "building a sequence")
    reserve(16 * count, "building a sequence")
    hold(8 * count, "building a sequence")
