"""A built-in that Python has too gives what Python gives, and fails where Python fails."""

import builtins
import functools
import itertools
import math
import sys
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.interpreter.builtins import lookup
from certlang.runtime.errors import Malformed
from certlang.values.types import Dict, List, Stream, rational

small = st.integers(-3, 6)
integers = small | st.integers(-(10**30), 10**30) | st.booleans()
numbers = integers | st.fractions(-50, 50, max_denominator=8).map(rational)
texts = st.text("ab ,'", max_size=6)
numerals = st.text("01ax_ -", max_size=4)
pairs = st.tuples(small, small)
ranges = st.builds(range, small, small, st.sampled_from([1, 2, -1]))


def lists(entries):
    return st.lists(entries, max_size=5).map(List)


sequences = lists(numbers) | lists(pairs) | lists(small | texts) | texts | ranges | pairs
nested = st.recursive(
    integers | texts | st.none() | ranges,
    lambda inner: (
        lists(inner) | lists(inner).map(tuple) | st.dictionaries(small, inner, max_size=2).map(Dict)
    ),
    max_leaves=6,
)
keys = st.sampled_from([None, bool, lambda x: x == 1])
combiners = st.sampled_from([lambda x, y: (x, y), lambda x, y: y])


def calls(*positional, **named):
    return st.tuples(st.tuples(*positional), st.fixed_dictionaries({}, optional=named))


CALLS = {
    **dict.fromkeys(["abs", "floor", "ceil"], calls(numbers | texts)),
    **dict.fromkeys(["all", "any", "len", "list", "tuple", "set"], calls(sequences | small)),
    **dict.fromkeys(["bool", "str"], calls(nested)),
    **dict.fromkeys(["comb", "gcd", "lcm"], calls(integers, small)),
    **dict.fromkeys(["factorial", "isqrt"], calls(small | texts)),
    **dict.fromkeys(
        ["min", "max"], calls(sequences, key=keys, default=st.none()) | calls(numbers, numbers)
    ),
    **dict.fromkeys(
        ["combinations", "combinations_with_replacement", "permutations"], calls(sequences, small)
    ),
    "accumulate": calls(lists(integers), func=combiners, initial=small),
    "chain": calls(sequences, sequences),
    "count": calls(lists(small) | ranges, small) | calls(texts, texts, small, small),
    "dict": calls(lists(pairs) | lists(texts), a=small),
    "divmod": calls(numbers, numbers),
    "enumerate": calls(sequences, start=integers),
    "filter": calls(keys, sequences),
    "get": calls(st.dictionaries(small, small).map(Dict), small, small),
    "index": calls(lists(small) | ranges, small) | calls(lists(small), small, small, small),
    "int": calls(numbers | sequences) | calls(numerals, base=st.sampled_from([0, 1, 2, 16])),
    "join": calls(texts, sequences),
    "map": calls(combiners, sequences, sequences),
    "pow": calls(integers, integers, integers),
    "prod": calls(lists(numbers), start=numbers),
    "product": calls(sequences, sequences, repeat=st.integers(-1, 2)),
    "range": calls(small) | calls(integers, numbers) | calls(small, small, small),
    "reduce": calls(combiners, sequences) | calls(combiners, sequences, st.none()),
    "reversed": calls(sequences),
    "round": calls(numbers, ndigits=small),
    "sorted": calls(sequences, key=keys, reverse=st.booleans()),
    "split": calls(texts, sep=texts, maxsplit=small),
    "sum": calls(sequences, start=numbers) | calls(lists(pairs), st.just(())),
    "zip": calls(sequences, sequences, strict=st.booleans()),
}


def in_python(name, first, *arguments, **named):
    for module in (builtins, math, itertools, functools):
        if hasattr(module, name) and name != "count":
            return getattr(module, name)(first, *arguments, **named)
    return getattr(first, name)(*arguments, **named)


def outcome(function, arguments, named, failures):
    try:
        result = function(*arguments, **named)
        return list(result) if isinstance(result, Stream) or hasattr(result, "__next__") else result
    except failures:
        return "fails"


@pytest.mark.parametrize("name", sorted(CALLS))
@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.data())
def test_agrees_with_python(name, data):
    arguments, named = data.draw(CALLS[name])
    failures = (TypeError, ValueError, ZeroDivisionError)
    expected = outcome(functools.partial(in_python, name), arguments, named, failures)
    found = outcome(lookup(name), arguments, named, Malformed)
    assert found == expected
    assert not (isinstance(found, Fraction) and found.denominator == 1)


def test_generators_can_be_read_twice():
    pairs = lookup("zip")(lookup("map")(lookup("abs"), range(-2, 0)), "ab")
    assert list(pairs) == list(pairs) == [(2, "a"), (1, "b")]


def test_long_numbers_are_written_and_read():
    number = -(7**20_000)
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        text = str(number)
    finally:
        sys.set_int_max_str_digits(limit)
    assert lookup("str")(number) == text and lookup("int")(text) == number
    assert lookup("digits")(-number) == tuple(map(int, text[1:]))
    assert lookup("int")(f" {number:#_x} ", 0) == number
    for stray in (text + "a", text + "_", "-" + text):
        with pytest.raises(Malformed):
            lookup("int")(stray)


def test_long_inputs_cross_blocks():
    values = List((i * 7919) % 5003 for i in range(5000))
    assert lookup("max")(values, key=lambda x: x % 100) == max(values, key=lambda x: x % 100)
    assert lookup("sum")(values) == sum(values) and lookup("prod")(values[1:]) == math.prod(
        values[1:]
    )
    assert lookup("distinct")(values) and not lookup("distinct")(List([*values, values[3]]))
