"""From values to strings, and from strings to words."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from certlang.interpreter.builtins.arguments import charge_result, integer, wrong_type
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values.arrays import word_array
from certlang.values.containers import keyed
from certlang.values.packed import PackedRows
from certlang.values.points import flatten
from certlang.values.text import number_text, printing_steps, show
from certlang.values.types import List, Value, Vec
from certlang.values.unfolded import charge_walk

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


def _in_base(name: str, write: Callable[[int], str], n: Value) -> str:
    size = integer(name, n).bit_length()
    charge_result(300 + size, 60 + size, _WHAT)
    return write(n)


def bin_(n: Value, /) -> str:
    """bin(n)

    An integer in binary, after "0b".

    Example: bin(-5)  #=> "-0b101"
    """
    return _in_base("bin", bin, n)


def oct_(n: Value, /) -> str:
    """oct(n)

    An integer in base 8, after "0o".

    Example: oct(64)  #=> "0o100"
    """
    return _in_base("oct", oct, n)


def hex_(n: Value, /) -> str:
    """hex(n)

    An integer in base 16, after "0x".

    Example: hex(255)  #=> "0xff"
    """
    return _in_base("hex", hex, n)


def ord_(character: Value, /) -> int:
    """ord(character)

    The code point of a string of one character.

    Example: ord("a")  #=> 97
    """
    if not isinstance(character, str):
        raise wrong_type("ord", "a string", character)
    if len(character) != 1:
        raise Malformed("wrong-length", f"`ord` takes one character, not {show(character)}")
    return ord(character)


def chr_(code: Value, /) -> str:
    """chr(code)

    The character that has this code point.

    Example: chr(ord("a") + 2)  #=> "c"
    """
    if integer("chr", code, 0) > 0x10FFFF or 0xD800 <= code < 0xE000:
        raise Malformed("domain", f"no character has the code point {show(code)}")
    return chr(code)


def words(text: Value) -> List | PackedRows:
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
        return PackedRows((Vec, (int,) * array.shape[1]), array)
    hold(8 * len(text) + 64 * len(listed), "reading words")
    return List(Vec(flatten(word)) for word in listed)
