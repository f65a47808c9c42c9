"""The built-in names that the reference knows."""

import itertools
from collections import Counter
from fractions import Fraction
from functools import reduce
from math import floor

from meaning.reference import forms, operators, scalars
from meaning.reference.outcomes import leave_open, need
from meaning.reference.scalars import Element, is_real
from meaning.reference.values import (
    DIGITS,
    MOST_MEMBERS,
    Field,
    Generator,
    List,
    Vec,
    as_member,
    flatten,
    make_set,
    members,
)


def _len(items):
    need(hasattr(items, "__len__"), "a collection")
    return len(items)


def _distinct(items):
    return len(make_set(members(items))) == len(items)


def _floor(number):
    need(is_real(number), "a real number")
    return floor(number)


def _int(number):
    if isinstance(number, Element):
        return number.number
    leave_open(not is_real(number), "such an integer")
    return floor(number) if number >= 0 else -floor(number * -1)


def _comparable(items):
    listed = members(items)
    kinds = {type(x) for each in listed for x in (each if isinstance(each, tuple) else [each])}
    leave_open(not kinds <= {bool, int, Fraction, scalars.Real}, "the order of such values")
    return listed


def _extreme(pick):
    def extreme(items):
        need(listed := _comparable(items), "a member")
        return pick(listed)

    return extreme


def _generator(function):
    """One of Python's functions from collections to tuples, with numbers as other arguments."""

    def generate(*arguments, **named):
        pools = [each if isinstance(each, int) else members(each) for each in arguments]
        return Generator(
            members(list(itertools.islice(function(*pools, **named), MOST_MEMBERS + 1)))
        )

    return generate


def _is_permutation(xs, ys):
    return Counter(map(as_member, members(xs))) == Counter(map(as_member, members(ys)))


def _weight(point):
    leave_open(scalars.is_number(point), "the weight of a number")
    return sum(map(bool, flatten(point)))


def _vec(*entries):
    if len(entries) == 1 and not scalars.is_number(entries[0]):
        return Vec(flatten(entries[0]) if isinstance(entries[0], str) else members(entries[0]))
    return Vec(entries)


_FORMS = (
    "affine arrangements cayley concatenate cycles cyclic diagonals gram kronecker lift numerals "
    "orbit paraboloid perm quadric reed_solomon semidirect signs span template union"
)
LIBRARY = {name: getattr(forms, name) for name in _FORMS.split()} | {
    "GF": lambda q: Field(scalars.elements(q)),
    "abs": lambda x: operators.negative(x) if operators.less(x, 0) else x,
    "accumulate": lambda xs: Generator.of(itertools.accumulate(members(xs), operators.add)),
    "all": lambda items: all(members(items)),
    "any": lambda items: any(members(items)),
    "bool": bool,
    "ceil": lambda x: -_floor(operators.negative(x)),
    "chain": _generator(itertools.chain),
    "combinations": _generator(itertools.combinations),
    "count": lambda items, x: list(map(as_member, members(items))).count(as_member(x)),
    "distinct": _distinct,
    "enumerate": _generator(enumerate),
    "filter": lambda function, items: Generator.of(filter(function, members(items))),
    "flatten": lambda groups: List(x for group in members(groups) for x in members(group)),
    "floor": _floor,
    "int": _int,
    "is_permutation": _is_permutation,
    "len": _len,
    "list": lambda items=(): List(members(items)),
    "map": lambda function, items: Generator.of(map(function, members(items))),
    "max": _extreme(max),
    "min": _extreme(min),
    "prod": lambda items, start=1: reduce(operators.multiply, members(items), start),
    "product": _generator(itertools.product),
    "range": range,
    "reduce": lambda function, items, initial: reduce(function, members(items), initial),
    "reversed": lambda items: Generator(reversed(members(items))),
    "set": lambda items=(): make_set(members(items)),
    "sorted": lambda items: List(sorted(_comparable(items))),
    "sqrt": lambda x: scalars.power(x, Fraction(1, 2)),
    "sum": lambda items, start=0: reduce(operators.add, members(items), start),
    "tuple": lambda items=(): tuple(members(items)),
    "vec": _vec,
    "weight": _weight,
    "words": lambda text: List(Vec(map(DIGITS.index, word)) for word in text.split()),
    "zip": _generator(zip),
}
