"""An answer as nested lists of exact numbers: how far two are apart, and how one is written."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from fractions import Fraction

from certlang.formats.writers import as_array
from certlang.problems.answer_type import Answer
from certlang.problems.family import Family
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.form import Form
from certlang.values.text import integer_text, jsonable, number_text
from certlang.values.types import Irrational, List, Set, Value

WHAT = "repairing the answer"
_ENTRY_STEPS = 4000


def nest_of(family: Family, form: Form) -> Value:
    value = form.value if isinstance(form, Answer) else as_array(family, form).tolist()
    return mapped(lambda entry: entry, value)


def is_number(value: Value) -> bool:
    return isinstance(value, (int, Fraction, Irrational)) and not isinstance(value, bool)


def mapped(change: Callable[[Value], Value], value: Value) -> Value:
    """Lists of the same shape, with each number changed."""
    charge(_ENTRY_STEPS, WHAT)
    if isinstance(value, (list, tuple, Set)):
        return List(mapped(change, part) for part in value)
    if isinstance(value, dict):
        return mapped(change, list(value.items()))
    return change(value) if is_number(value) else value


def _changes(old: Value, new: Value) -> Iterator[Value]:
    charge(_ENTRY_STEPS, WHAT)
    if is_number(old) and is_number(new):
        yield abs(new - old)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for pair in zip(old, new, strict=True):
            yield from _changes(*pair)
    elif old != new:
        raise Malformed("no-repair", "the family's repair changes the shape of the answer")


def distance(old: Value, new: Value) -> Value:
    """The most by which any one number has changed."""
    changes = list(_changes(old, new))
    # Irrational changes are often equal, and that need not be proved.
    return max(
        _above(change) if isinstance(change, Irrational) else change for change in [0, *changes]
    )


def _above(change: Value) -> Fraction:
    return Fraction(change.enclosure(256)[1], 1 << 256)


def tidied(old: Value, new: Value, places: int) -> Value:
    """The new answer, with each rational that has changed rounded to so many decimal places."""
    charge(_ENTRY_STEPS, WHAT)
    if isinstance(new, list):
        return List(tidied(a, b, places) for a, b in zip(old, new, strict=True))
    return round(new, places) if isinstance(new, Fraction) and new != old else new


def json_text(nest: Value) -> str:
    """A decimal has all of its digits. Any other number that is not whole is a string."""
    if not isinstance(nest, list):
        return _json(nest) + "\n"
    return "[\n" + ",\n".join(map(_json, nest)) + "\n]\n"


def _json(value: Value) -> str:
    charge(_ENTRY_STEPS, WHAT)
    if isinstance(value, list):
        return f"[{', '.join(map(_json, value))}]"
    return (is_number(value) and _decimal(value)) or json.dumps(jsonable(value))


def source_text(value: Value) -> str:
    """As the language writes it."""
    if isinstance(value, list):
        return f"[{', '.join(map(source_text, value))}]"
    return (_decimal(value) or number_text(value)) if is_number(value) else repr(value)


def _decimal(number: Value) -> str | None:
    if isinstance(number, Irrational):
        return None
    places = number.denominator.bit_length()
    charge(places * (100 + places // 8), WHAT)
    whole, rest = divmod(abs(number.numerator) * 10**places, number.denominator)
    if rest:
        return None
    digits = integer_text(whole).rjust(places + 1, "0")
    text = f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")
    return "-" * (number < 0) + text
