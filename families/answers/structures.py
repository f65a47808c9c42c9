"""Types that are made of cells and lists. A value conforms to its type before it is tested."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from certlang.algebra.unknowns import TraceEnded, Unknown
from certlang.problems.answer_type import (
    WHAT,
    AnswerStop,
    Reading,
    Size,
    Type,
    brief,
    items_of,
    phrase,
)
from certlang.problems.verdict import Refutation
from certlang.runtime.budget import charge
from certlang.runtime.errors import Invalid, Malformed
from certlang.syntax.literals import signed_value
from certlang.values.containers import keyed, make_dict, make_set
from certlang.values.labels import label_keys
from certlang.values.text import DIGITS, counted, integer_text, show
from certlang.values.types import (
    Irrational,
    List,
    Packed,
    Set,
    Stream,
    Value,
    is_element,
    is_set,
    rational,
)

_LONGEST_JSON_INTEGER = 4000
_SEQUENCES = (list, tuple, range, Stream, Packed, np.ndarray)


@dataclass(frozen=True)
class Number(Type):
    """An "integer", a "rational" or a "real". The bounds, if any, are included."""

    kind: str
    positive: bool = False
    low: Size = None
    high: Size = None

    sizes = ("low", "high")

    def conform(self, value: Value, reading: Reading) -> Value:
        number = value if type(value) is int else self._converted(value, reading)
        if (
            (self.positive and number <= 0)
            or (self.low is not None and number < self.low)
            or (self.high is not None and number > self.high)
        ):
            raise reading.mismatch("out-of-range", self.describe(), f"is {brief(number)}")
        return number

    def _converted(self, value: Value, reading: Reading) -> Value:
        number = None if reading.strict else self._exact(value, reading)
        if isinstance(number, Irrational) and self.kind != "real":
            from certlang.algebra.irrationals import as_rational

            number = as_rational(number)
        if number is None or (self.kind == "integer" and not isinstance(number, int)):
            raise reading.wrong_type(self.describe(), value)
        return number

    def _exact(self, value: Value, reading: Reading) -> Value:
        value = value.item() if isinstance(value, np.generic) else value
        if isinstance(value, float) and math.isfinite(value) and not reading.written:
            number = rational(Fraction(value))
        elif isinstance(value, (float, Decimal)) and Decimal(value).is_finite():
            number = signed_value(str(value))
        elif isinstance(value, str) and self._takes_text(value):
            from certlang.interpreter.latex import read_number

            number = reading.latex(lambda: read_number(value), self.describe())
            is_decimal = value.strip().lstrip("+-").replace(".", "", 1).isdigit()
            if not (is_decimal and reading.written):  # a certificate is exact, in quotes too
                return number
        elif isinstance(value, Fraction):
            return rational(value)
        elif type(value) is int or isinstance(value, Irrational):
            return value
        else:
            return value.number if is_element(value) else None
        reading.has_decimals |= not isinstance(number, int)
        return number

    def _takes_text(self, text: str) -> bool:
        """An integer is no string, unless it is a quotient or too long for a JSON number."""
        return self.kind != "integer" or "/" in text or len(text) > _LONGEST_JSON_INTEGER

    def describe(self, plural: bool = False) -> str:
        noun = self.kind if self.kind == "integer" else f"{self.kind} number"
        if self.high is not None:
            return phrase(noun, plural, f" from {show(self.low)} to {show(self.high)}")
        sign = "positive " if self.positive else "non-negative " if self.low == 0 else ""
        return phrase(sign + noun, plural)


@dataclass(frozen=True)
class Sign(Type):
    def conform(self, value: Value, reading: Reading) -> Value:
        sign = {"+": 1, "-": -1}.get(value, value) if isinstance(value, str) else value
        sign = Number("integer").conform(sign, reading)
        if abs(sign) != 1:
            raise reading.mismatch("out-of-range", self.describe(), f"is {show(sign, 40)}")
        return sign

    def describe(self, plural: bool = False) -> str:
        return phrase("sign", plural, ", 1 or -1")


@dataclass(frozen=True)
class Label(Type):
    """Any value. Only its equality with others matters."""

    def conform(self, value: Value, reading: Reading) -> Value:
        return label_keys([value])[0]

    def describe(self, plural: bool = False) -> str:
        return phrase("label", plural)


@dataclass(frozen=True)
class Point(Type):
    """A tuple of symbols in 0..alphabet-1. A string of digits is the same point."""

    length: Size
    alphabet: Size

    sizes = ("length", "alphabet")

    def conform(self, value: Value, reading: Reading) -> Value:
        if isinstance(value, str):
            value = list(map(DIGITS.index, Word(DIGITS).conform(value, reading)))
        symbol = Number("integer", low=0, high=self.alphabet - 1)
        return tuple(Items(symbol, self.length).conform(value, reading))

    def describe(self, plural: bool = False) -> str:
        return phrase("point", plural, f" of {self.length} symbols below {self.alphabet}")


@dataclass(frozen=True)
class OneOf(Type):
    """One of some listed values."""

    values: Set
    by_key: dict[Value, Value] = field(compare=False)
    kinds: frozenset[type] = field(compare=False)

    @classmethod
    def of(cls, values: Set) -> OneOf:
        by_key = dict(zip(label_keys(values.ordered), values, strict=True))
        return cls(values, by_key, frozenset(map(_kind, values)))

    def conform(self, value: Value, reading: Reading) -> Value:
        if _kind(value) not in self.kinds:
            if isinstance(value, bool) or self.kinds.isdisjoint((int, Fraction, Irrational)):
                raise reading.wrong_type(self.describe(), value)
            value = Number("real").conform(value, reading)
        (key,) = label_keys([value])
        if key not in self.by_key:
            raise reading.mismatch("out-of-range", self.describe(), f"is {show(value, 40)}")
        return self.by_key[key]  # an equal value, such as a pair of field elements, adds otherwise

    def describe(self, plural: bool = False) -> str:
        return f"{'values from' if plural else 'one of'} {show(self.values)}"


def _kind(value: Value) -> type:
    if isinstance(value, (list, tuple)):
        return tuple
    return Irrational if isinstance(value, Irrational) else type(value)


@dataclass(frozen=True)
class Word(Type):
    """A string, perhaps over an alphabet. A list of its letters or digits is the same word."""

    alphabet: str | None = None
    length: Size = None

    sizes = ("length",)

    def conform(self, value: Value, reading: Reading) -> Value:
        word = value if isinstance(value, str) else self._spelled(value, reading)
        charge(200 + 20 * len(word), WHAT)
        if self.length is not None and len(word) != self.length:
            raise reading.wrong_count(self.describe(), len(word), "letter", "letters")
        if self.alphabet is not None and (strays := set(word).difference(self.alphabet)):
            raise reading.mismatch("out-of-range", self.describe(), f"has {show(min(strays))}")
        return word

    def _spelled(self, value: Value, reading: Reading) -> str:
        if self.alphabet is not None and not reading.strict:
            # Only in JSON or a reply are the digits of a number those that were written.
            if type(value) is int and value >= 0 and reading.written and self.alphabet.isdigit():
                charge(100 * value.bit_length(), WHAT)
                return integer_text(value)
            if isinstance(value, _SEQUENCES) and not is_set(value):
                charge(200 * len(items := items_of(value, self, reading)), WHAT)
                letters = [_letter(item, reading) for item in items]
                if all(letters):
                    return "".join(letters)
        raise reading.wrong_type(self.describe(), value)

    def describe(self, plural: bool = False) -> str:
        if self.alphabet is None:
            return phrase("string", plural)
        letters = "letters" if self.length is None else counted(self.length, "letter")
        return phrase("word", plural, f" of {letters} from {show(self.alphabet)}")


def _letter(item: Value, reading: Reading) -> str:
    """`words` makes 11 of the letter b, but in JSON or a reply 11 is only a number."""
    item = item.number if is_element(item) else item
    if type(item) is int and 0 <= item < (10 if reading.written else len(DIGITS)):
        return DIGITS[item]
    return item if isinstance(item, str) and len(item) == 1 else ""


@dataclass(frozen=True)
class Items(Type):
    """A list, or a set. A list may stand for a set, but then must not repeat a member.

    `takes_set` says where a set may stand for a list, which is then in increasing order.
    """

    item: Type
    length: Size = None
    is_set: bool = False
    takes_set: Literal["never", "outermost", "always"] = "outermost"

    sizes = ("length",)

    def conform(self, value: Value, reading: Reading) -> Value:
        if isinstance(value, str) and self._takes_digits(value, reading):
            value = list(map(int, value))
        if type(value) is not List and self.needs_order(reading):
            require_order(value, self, reading)
        items = reading.each([self.item], items_of(value, self, reading, self.length))
        if not self.is_set:
            return items
        members = make_set(items)
        if len(members) < len(items):
            raise first_repeat(items, reading)
        return members

    def needs_order(self, reading: Reading) -> bool:
        allowed = ("always",) if reading.path else ("always", "outermost")
        return not self.is_set and self.takes_set not in allowed

    def _takes_digits(self, text: str, reading: Reading) -> bool:
        """A string is a list of its digits, where no entry could have two."""
        item = self.item
        are_digits = isinstance(item, Number) and item.high is not None and item.high < 10
        is_allowed = reading.splits_digits and not (self.is_set or reading.strict)
        return are_digits and is_allowed and text.isascii() and text.isdigit()

    def describe(self, plural: bool = False) -> str:
        count = "" if self.length in (None, 1) else f"{show(self.length)} "
        items = self.item.describe(plural=self.length != 1)
        return phrase("set" if self.is_set else "list", plural, f" of {count}{items}")


def require_order(value: Value, kind: Type, reading: Reading) -> None:
    if is_set(value):
        message = f"{reading.place} must be {kind.describe()}, but is a set, which has no order"
        raise Malformed("wrong-type", message, "write it in square brackets, or as sorted(...)")


def first_repeat(items: Sequence[Value], reading: Reading) -> Invalid:
    first_at: dict[Value, int] = {}
    index, item = next(
        (i, x) for i, x in enumerate(keyed(items, WHAT)) if first_at.setdefault(x, i) != i
    )
    message = f"{reading.place} has {show(item)} twice, at the places {first_at[item]} and {index}"
    return Refutation("repeat", message, (item,), {"places": [first_at[item], index]}).error()


@dataclass(frozen=True)
class Record(Type):
    """A tuple, whose parts each have a type of their own."""

    parts: tuple[Type, ...]

    def conform(self, value: Value, reading: Reading) -> Value:
        if type(value) is not tuple:
            require_order(value, self, reading)
        return tuple(reading.each(self.parts, items_of(value, self, reading, len(self.parts))))

    def describe(self, plural: bool = False) -> str:
        noun = {2: "pair", 3: "triple", 4: "quadruple"}.get(len(self.parts), "tuple")
        if len(set(self.parts)) == 1 and noun != "tuple":
            return phrase(noun, plural, f" of {self.parts[0].describe(True)}")
        return phrase(noun, plural, f" ({'; '.join(part.describe() for part in self.parts)})")


@dataclass(frozen=True)
class Dictionary(Type):
    """A dict. A list of pairs will do, and so will JSON's strings for integer keys."""

    key: Type
    value: Type

    def conform(self, value: Value, reading: Reading) -> Value:
        if isinstance(value, dict):
            of_keys = replace(reading, subject=f"the keys of {reading.place}", path=())
            keys = of_keys.each([self.key], [self._key(key) for key in value])
            values = reading.each([self.value], [*value.values()], keys)
            pairs = List(zip(keys, values, strict=True))
        else:
            pairs = reading.each([Record((self.key, self.value))], items_of(value, self, reading))
        if len(table := make_dict(pairs)) < len(pairs):
            raise first_repeat([key for key, _ in pairs], reading)
        return table

    def _key(self, key: Value) -> Value:
        is_numeral = isinstance(key, str) and key.isascii() and key.removeprefix("-").isdigit()
        return Decimal(key) if is_numeral and isinstance(self.key, Number) else key

    def describe(self, plural: bool = False) -> str:
        rest = f" from {self.key.describe(True)} to {self.value.describe(True)}"
        return phrase("dict", plural, rest)


@dataclass(frozen=True)
class Either(Type):
    """The first of two types that fits. A string is no list here, lest it fit the wrong one."""

    first: Type
    second: Type

    def conform(self, value: Value, reading: Reading) -> Value:
        stops = []
        for option in (self.first, self.second):
            trial = replace(reading, splits_digits=False)
            try:
                conformed = option.conform(value, trial)
            except (Malformed, Invalid) as stop:
                if trial.path != reading.path or stop.code != "wrong-type":
                    stops.append(stop)  # the value is of this kind, and has a fault of its own
            else:
                reading.has_decimals = trial.has_decimals
                return conformed
        raise stops[0] if stops else reading.wrong_type(self.describe(), value)

    def describe(self, plural: bool = False) -> str:
        return f"{self.first.describe(plural)}, or {self.second.describe(plural)}"


class Certified(NamedTuple):
    """A function of the language, with the certificate that defines it."""

    function: Value
    certificate: str


@dataclass(frozen=True)
class Formula(Type):
    """A real function of one variable: a function of the language, or LaTeX text."""

    variable: str

    def conform(self, value: Value, reading: Reading) -> Value:
        function = self._function(
            value.function if isinstance(value, Certified) else value, reading
        )
        function.source = value  # for `compress`
        return function

    def _function(self, value: Value, reading: Reading) -> Value:
        if isinstance(value, (int, Fraction, Irrational)) and not isinstance(value, bool):
            return lambda _: value
        function = value
        if isinstance(value, str):
            from certlang.interpreter.latex import read_function

            function = reading.latex(lambda: read_function(value, self.variable), self.describe())
        if not callable(function) or getattr(function, "arity", 1) != 1:
            raise reading.wrong_type(self.describe(), value)
        return lambda argument: self._value_at(function, argument)

    def _value_at(self, function: Callable[[Value], Value], argument: Value) -> Value:
        try:
            result = function(argument)
        except Malformed as stop:
            if isinstance(argument, Unknown):
                raise TraceEnded from None
            if stop.code not in ("division-by-zero", "domain"):
                raise AnswerStop(stop) from None
            message = f"the formula has no value at {self.variable} = {show(argument)}: {stop}"
            refutation = Refutation("undefined", message, facts={self.variable: argument})
            raise AnswerStop(refutation.error()) from None
        if isinstance(result, bool) or not isinstance(result, (int, Fraction, Irrational, Unknown)):
            raise AnswerStop(Reading("a value of the formula").wrong_type("a number", result))
        return result

    def describe(self, plural: bool = False) -> str:
        return phrase("formula", plural, f" in {self.variable}")


def cell_types(kind: Type) -> list[Type]:
    """The types at the bottom of the nested lists."""
    match kind.structure:
        case Items(item):
            return cell_types(item)
        case Record(parts):
            return [cell for part in parts for cell in cell_types(part)]
        case Either(first, second) | Dictionary(first, second):
            return cell_types(first) + cell_types(second)
    return [kind.structure]


def takes_dict(kind: Type) -> bool:
    if isinstance(kind, Either):
        return takes_dict(kind.first) or takes_dict(kind.second)
    return isinstance(kind, Dictionary)
