"""Truth, equality, order and membership. On wide values each gives a boolean for each row."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction

from certlang.interpreter.engine import engine
from certlang.interpreter.views import View, as_compared, beside_list
from certlang.interpreter.wide import WIDE_TYPES, class_of
from certlang.runtime import costs
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.containers import SetOfForms, as_plain_list, iterate, keyed, not_iterable
from certlang.values.packed import PackedRows, unpacked
from certlang.values.residues import (
    congruent_members,
    equal_but_no_member,
    refuse_congruent_term,
)
from certlang.values.text import show
from certlang.values.types import (
    Collection,
    Dict,
    List,
    Set,
    Stream,
    Value,
    Vec,
    is_element,
    is_set,
    kind_of,
)
from certlang.values.unfolded import charge_walk, survey

_PLAIN = frozenset({int, bool, str, type(None), Fraction, range})
_NESTS = (tuple, list, Set, dict)
_NEST_TYPES = frozenset({tuple, Vec, List, View, Set, Dict})
_NO_PRIMES: frozenset[int] = frozenset()
_WHAT = "comparing"


def truth(value: Value) -> Value:
    if type(value) is bool:
        return value
    if type(value) in (int, tuple, str):
        return bool(value)
    if type(value) in WIDE_TYPES:
        return engine().unary("bool", value)
    return value.size() > 0 if isinstance(value, Collection) else bool(value)


def negation(flag: Value) -> Value:
    return engine().unary("not", flag) if type(flag) in WIDE_TYPES else not flag


def both(a: Value, b: Value) -> Value:
    if type(a) is bool:
        return a and b
    return b and a if type(b) is bool else engine().binary("&", a, b)


def either(a: Value, b: Value) -> Value:
    if type(a) is bool:
        return a or b
    return b or a if type(b) is bool else engine().binary("|", a, b)


def equal(a: Value, b: Value) -> Value:
    if type(a) is int is type(b) and a.bit_length() < 400:
        return a == b
    if type(a) in WIDE_TYPES or type(b) in WIDE_TYPES:
        return engine().compare("==", a, b)
    if type(a) is str is type(b) and len(a) < 1000:
        return a == b
    if hasattr(a, "equals"):  # a field element, beside which an integer n is 1 + ... + 1
        return a.equals(b)
    if hasattr(b, "equals"):
        return b.equals(a)
    charge(1000, _WHAT)
    a, b = _comparable_pair(a, b)
    if isinstance(a, Collection) or isinstance(b, Collection):
        if all(is_set(x) or isinstance(x, (list, range)) for x in (a, b)):
            from certlang.expanders.algebra import are_equal

            return are_equal(a, b)
        return a == b
    if isinstance(a, (tuple, list, Set, str)) and isinstance(b, (tuple, list, Set, str)):
        if len(a) != len(b):
            return False
        if not survey((a, b), _WHAT)[1] <= _PLAIN and _have_like_entries(a, b):
            charge(1500 * len(a), _WHAT)
            return all(map(_equal_entries, a, b))
        return a == b or (not (type(a) is type(b) and _is_flat(a)) and _match(a, b))
    charge_walk((a, b), _WHAT)
    if isinstance(a, dict) and isinstance(b, dict):
        return _match_dicts(a, b, _equal_entries)
    return a == b


def _have_like_entries(a: Value, b: Value) -> bool:
    """Whether two values are equal if their entries are. A vector is like a tuple or a list."""
    if type(a) is Vec or type(b) is Vec:
        return isinstance(a, (tuple, list)) and isinstance(b, (tuple, list))
    return are_alike(a, b)


def _match(a: Value, b: Value) -> bool:
    """Python's `==`, except that at any depth a vector equals the list of its entries."""
    if type(a) is View or type(b) is View or not isinstance(a, _NESTS):
        return a == b
    if not isinstance(b, _NESTS) or len(a) != len(b):
        return False
    charge(1000, _WHAT)
    if isinstance(a, Set) and isinstance(b, Set):
        return hash(a) == hash(b) and _lies_within(a, b) and _lies_within(b, a)
    if isinstance(a, dict) and isinstance(b, dict):
        return _match_dicts(a, b, _match)
    if not _have_like_entries(a, b):
        return False
    for x, y in zip(a, b, strict=True):
        charge(300, _WHAT)
        if not _match(x, y):
            return False
    return True


def _match_dicts(a: Value, b: Value, same: Callable[[Value, Value], bool]) -> bool:
    keys = ((key, key if key in b else sought(key)) for key in a)
    return len(a) == len(b) and all(other in b and same(a[key], b[other]) for key, other in keys)


def _lies_within(a: Set, b: Set) -> bool:
    return all(x in b or sought(x) in b for x in iterate(a, 300, _WHAT))


class _Sought:
    """Finds a value by `_match`. A vector and the list of its entries have one hash."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value

    def __hash__(self) -> int:
        return hash(self.value)

    def __eq__(self, other: object) -> bool:
        return self.value == other or _match(self.value, other)


def sought(value: Value, comparisons: int = 1) -> Value:
    """What Python must look for to find the value, whether it is spelled with vectors or lists."""
    if not isinstance(value, _NESTS) or (type(value) is tuple and _is_flat(value)):
        return value
    charge(600 * comparisons, _WHAT)
    return _Sought(value)


def _equal_entries(a: Value, b: Value) -> bool:
    """Inside another value, a form is the plain set or list of its members."""
    if isinstance(a, Collection) or isinstance(b, Collection):
        a, b = keyed((a, b), _WHAT)
    return equal(a, b)


def _comparable_pair(a: Value, b: Value) -> tuple[Value, Value]:
    a, b = _comparable(a), _comparable(b)
    if type(a) is View or type(b) is View:
        for value in (a, b):
            if isinstance(value, (list, Collection)) and not (type(value) is View or is_set(value)):
                raise beside_list()
        return as_compared(a), as_compared(b)
    return a, b


def _comparable(value: Value) -> Value:
    if isinstance(value, SetOfForms):  # its members are sets and lists, and no points
        return value.plain
    return value.listed() if isinstance(value, Stream) else as_plain_list(unpacked(value))


def are_alike(a: Value, b: Value) -> bool:
    """Whether both are lists, or both tuples."""
    left, right = class_of(a), class_of(b)
    return any(issubclass(left, cls) and issubclass(right, cls) for cls in (tuple, list))


def _is_subset(a: Value, b: Value) -> bool:
    from certlang.expanders.algebra import is_subset

    return is_subset(a, b)


def _order(symbol: str, native: Callable[[Value, Value], bool]) -> Callable[[Value, Value], Value]:
    def compare(a: Value, b: Value) -> Value:
        if type(a) is int is type(b) and a.bit_length() < 400:
            return native(a, b)
        if type(a) in WIDE_TYPES or type(b) in WIDE_TYPES:
            return engine().compare(symbol, a, b)
        a, b = _comparable_pair(a, b)
        if isinstance(a, (int, Fraction)) and isinstance(b, (int, Fraction)):
            whole = isinstance(a, int) and isinstance(b, int)
            steps = costs.multiply_steps(costs.bits(a), 1 if whole else costs.bits(b))
            charge(1000 + steps, _WHAT)
        elif (isinstance(a, Collection) or isinstance(b, Collection)) and is_set(a) and is_set(b):
            smaller, larger = (a, b) if symbol[0] == "<" else (b, a)
            is_within = _is_subset(smaller, larger)
            return is_within and ("=" in symbol or not _is_subset(larger, smaller))
        else:
            a, b = keyed((a, b), _WHAT)
            if type(a) is Set is type(b):
                smaller, larger = (a, b) if symbol[0] == "<" else (b, a)
                may_fit = native(len(a), len(b)) and not _is_flat(smaller)
                return native(a, b) or (may_fit and _lies_within(smaller, larger))
        try:
            return native(a, b)
        except TypeError:
            message = f"`{symbol}` cannot compare {show(a, 40)} with {show(b, 40)}"
            raise Malformed("wrong-type", f"{message}: {kind_of(a)} and {kind_of(b)}") from None

    return compare


less, less_equal = _order("<", operator.lt), _order("<=", operator.le)


def contains(collection: Value, value: Value) -> Value:
    if type(value) is int and type(collection) is Set and value.bit_length() < 400:
        has_no_elements = collection.primes == _NO_PRIMES
        return value in collection or (not has_no_elements and missed(collection, value))
    if type(value) in WIDE_TYPES or type(collection) in WIDE_TYPES:
        return engine().compare("in", value, collection)
    is_packed = type(collection) is PackedRows and type(value) is int
    if is_packed and (found := collection.holds_integer(value)) is not None:
        return found
    collection = as_plain_list(unpacked(collection))
    charge(700, _WHAT)
    if isinstance(collection, str):
        if not isinstance(value, str):
            raise Malformed("wrong-type", f"a string cannot hold {kind_of(value)}")
        charge(len(collection) * (1 + min(len(value), 100) // 2) + len(value), _WHAT)
        return value in collection
    (value,) = keyed((value,), _WHAT)
    if isinstance(collection, Collection):
        return value in collection or _missed_in_form(collection, value)
    if isinstance(collection, (Set, dict)):
        return value in collection or sought(value) in collection or missed(collection, value)
    if isinstance(collection, range):
        return _in_range(collection, value)
    if isinstance(collection, Stream):
        steps = charge_walk(value, _WHAT)
        return any(_same(value, item) for item in iterate(collection, 200 + steps, _WHAT))
    if not isinstance(collection, (tuple, list)):
        raise not_iterable(collection)
    # A comparison stops no later than the end of `value`, but some numbers are slow to compare.
    steps, leaves = survey((value,), _WHAT)
    ends = (*collection[:1], *collection[-1:])
    is_quick = leaves <= {int, str} and not any(map(_is_slow_to_compare, ends))
    charge(len(collection) * (steps // 4 + (10 if is_quick else 400)), _WHAT)
    if value in collection:
        return True
    if not isinstance(value, _NESTS):
        return False
    if isinstance(value, tuple) and _is_flat(value):
        if type(value) is not Vec or List(value) in collection:
            return type(value) is Vec
        if set(map(type, collection)) <= _NEST_TYPES:  # so no generator or form stands for a list
            return False
    return any(_same(value, item) for item in iterate(collection, 300, _WHAT))


def missed(members: Value, value: Value) -> bool:
    """False, for a value that is no member or key; unless a field makes it equal to one."""
    for member in congruent_members(members, value):
        if equal(value, member):
            raise equal_but_no_member(value, member)
    return False


def _missed_in_form(collection: Value, value: Value) -> bool:
    from certlang.expanders.spellings import refuse_congruent_point

    refuse_congruent_point(collection, value)
    return False


def _is_slow_to_compare(item: Value) -> bool:
    first = item[0] if isinstance(item, (tuple, list)) and item else item
    return not isinstance(first, (int, str, tuple, list, frozenset))


def _is_flat(value: Value) -> bool:
    members = frozenset.__iter__(value) if type(value) is Set else value  # without sorting it
    return _NEST_TYPES.isdisjoint(map(type, members))


def _same(member: Value, item: Value) -> bool:
    """Whether an item of a list is this member, though it may be or hold a form or a generator."""
    if isinstance(item, (Collection, Stream, tuple, list)) and not isinstance(member, (int, str)):
        (item,) = keyed((item,), _WHAT)
    return member == item or _match(member, item)


def _in_range(numbers: range, value: Value) -> bool:
    if isinstance(value, int):
        size = max(numbers.start.bit_length(), value.bit_length())
        charge(costs.divide_steps(size, numbers.step.bit_length()), _WHAT)
        return int(value) in numbers
    if is_element(value):
        if value.number in numbers and value == value.number:
            return True
        refuse_congruent_term(numbers, value)
        return False
    # Python would scan the whole range. One comparison lets a symbolic value object.
    return bool(numbers) and value == numbers.start


def _identical(a: Value, b: Value) -> Value:
    for constant, other in ((a, b), (b, a)):
        if constant is None:
            return other is None
        if type(constant) is bool:
            is_wide = type(other) in WIDE_TYPES
            return engine().compare("is", constant, other) if is_wide else other is constant
    raise Malformed("wrong-type", "`is` applies to None, True and False", "compare with `==`")


COMPARISONS: dict[str, Callable[[Value, Value], Value]] = {
    "==": equal,
    "!=": lambda a, b: negation(equal(a, b)),
    "<": less,
    "<=": less_equal,
    ">": _order(">", operator.gt),
    ">=": _order(">=", operator.ge),
    "in": lambda a, b: contains(b, a),
    "not in": lambda a, b: negation(contains(b, a)),
    "is": _identical,
    "is not": lambda a, b: negation(_identical(a, b)),
}
