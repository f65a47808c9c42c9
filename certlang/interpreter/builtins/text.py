"""From values to strings, and from strings to words."""

from __future__ import annotations

from fractions import Fraction

from certlang.interpreter.builtins.arguments import charge_result, wrong_type
from certlang.runtime.budget import charge, hold, reserve
from certlang.values.arrays import word_array
from certlang.values.containers import keyed
from certlang.values.points import flatten
from certlang.values.text import number_text, printing_steps
from certlang.values.types import List, Value, Vec
from certlang.values.unfolded import charge_walk
from certlang.vectorize.packed import Table

_LEAST_PACKED = 64  # words
_WHAT = "writing a value as text"


def str_(x: Value = "") -> str:
    """str(x)

    The value as Python would write it, with any number of digits. A field element is its number.

    Example: str(2^70)  #=> "1180591620717411303424"
    Example: str([1/2, "a"])  #=> "[1/2, 'a']"
    """
    if isinstance(x, str):
        return x
    if not isinstance(x, int):
        charge(10 * charge_walk(x, _WHAT), _WHAT)
        (x,) = keyed([x], _WHAT)
    return _written(x)


def _written(value: Value) -> str:
    if hasattr(value, "number"):
        value = value.number
    if isinstance(value, (int, Fraction)) and not isinstance(value, bool):
        size = (value.numerator.bit_length() + value.denominator.bit_length()) // 3
        charge_result(300 + printing_steps(value), size, _WHAT)
        return number_text(value)
    if isinstance(value, dict):
        parts, ends = [f"{_written(k)}: {_written(v)}" for k, v in value.items()], "{}"
    elif isinstance(value, (tuple, list, frozenset)):
        parts = list(map(_written, value))
        ends = "()" if isinstance(value, tuple) else "[]" if isinstance(value, list) else "{}"
    elif isinstance(value, range):
        given = (value.start, value.stop, value.step)[: 2 + (value.step != 1)]
        return "range" + _written(given)
    elif callable(value) and not hasattr(value, "kind"):
        return "<function>"
    else:
        return repr(value)
    if isinstance(value, frozenset) and not value:
        return "set()"
    size = sum(map(len, parts)) + 2 * len(parts)
    charge_result(size, size, _WHAT)
    return ends[0] + ", ".join(parts) + "," * (ends == "()" and len(parts) == 1) + ends[1]


def words(text: Value) -> List | Table:
    """words(text)

    A list with a vector for each word. Words are split at white space or commas, and their
    digits are 0-9, then a-z.

    Example: words("012, 1a0")  #=> [vec(0, 1, 2), vec(1, 10, 0)]
    """
    if not isinstance(text, str):
        raise wrong_type("words", "a string", text, 'put the words in quotes: words("012 120")')
    charge(500 + 20 * len(text), "reading words")
    reserve(40 * len(text), "reading words")
    listed = text.replace(",", " ").split()
    array = word_array(listed) if len(listed) >= _LEAST_PACKED else None
    if array is not None:
        hold(array.nbytes, "reading words")
        return Table((Vec, (int,) * array.shape[1]), array)
    hold(8 * len(text) + 64 * len(listed), "reading words")
    return List(Vec(flatten(word)) for word in listed)
