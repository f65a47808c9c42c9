"""The state of one reading: what the caller gave, how numbers are read, and what to tell them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from certlang.families.answers.structures import Label, Number, Word, cell_types
from certlang.formats.snap import simplest
from certlang.problems.answer_type import Size, Type
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.errors import Malformed
from certlang.values.arrays import exact_array, exact_number, narrowed
from certlang.values.text import counted, show
from certlang.values.types import Array, Value, rational

_INTEGER = r"[-+]?[0-9]+"
_DECIMAL = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_FUNCTION = "sqrt|sin|cos|exp|log|pi"
_FORMULA = rf"(?=.*(?:[/^]|{_FUNCTION}))(?:[-+*/^(). 0-9]|{_FUNCTION})++"
NUMBER = re.compile(rf"({_INTEGER})|({_DECIMAL})|({_FORMULA})|F\(([0-9]{{1,40}})\)")
NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)", re.IGNORECASE)
_MOST_DIGITS = 4000  # Python converts no more; the language does


class Decimal(str):
    """A JSON number with a point or an exponent, as it was written."""

    __slots__ = ()


@dataclass
class Reading:
    """`params` starts as the caller's, and gains those that the data fix."""

    answer: Type
    params: dict[str, Value]
    snap: Fraction | None = None
    filename: str = ""
    header: bool | None = None  # whether the first line names the columns, if the caller says so
    doubtful_line: int | None = None  # a first line that was read as data, but may be a header
    vertices: int | None = None  # their number, if the file of a graph states it
    is_written: bool = False  # whether the answer holds decimals as they were written
    notes: list[str] = field(default_factory=list)
    inferred: list[str] = field(default_factory=list)
    is_open: bool = False  # whether the caller left parameters out, so that options may be set too
    has_floats: bool = False  # ones that are not whole
    _moves: int = 0
    _farthest: Fraction = Fraction(0)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def given(self, size: Size) -> int | None:
        """A size, if it is known. One that no file could fill is left to the family."""
        value = self.params.get(size) if isinstance(size, str) else size
        return value if type(value) is int and 0 < value < 1 << 59 else None

    def size(self, name: str) -> int | None:
        """One of the sizes of the answer's type, if it is known."""
        return self.given(getattr(self.answer, name))

    def parameter(self, name: str) -> str:
        """The parameter that gives a size which is left open, for hints."""
        size = getattr(self.answer, name)
        return size if isinstance(size, str) else name

    def is_left_open(self, name: str) -> bool:
        size = getattr(self.answer, name)
        return isinstance(size, str) and size not in self.params

    def fix_size(self, name: str, value: int) -> None:
        if self.is_left_open(name):
            self.fix(self.parameter(name), value)

    @property
    def has_labels(self) -> bool:
        """Whether a cell of the answer may be a name."""
        return any(isinstance(cell, (Label, Word)) for cell in cell_types(self.answer))

    @property
    def has_fractions(self) -> bool:
        cells = cell_types(self.answer)
        return any(isinstance(cell, Number) and cell.kind != "integer" for cell in cells)

    def fix(self, name: str, value: Value) -> None:
        """Take a parameter from the data, unless the caller gave it."""
        if name not in self.params:
            self.params[name] = value
            self.inferred.append(name)

    def number(self, cell: Value) -> Value:
        """A cell as an exact number. Text is read as written, so 0.1 is 1/10."""
        if isinstance(cell, (float, np.floating)):
            return self._float(Fraction(exact_number(cell)))
        if not isinstance(cell, str):
            if cell is None or isinstance(cell, (bool, list, dict)):
                raise Malformed("not-a-number", f"{show(cell)} is not a number")
            return exact_number(cell)
        charge(1500 + 20 * len(cell), "reading numbers")
        text = cell.strip().replace("\N{MINUS SIGN}", "-")
        match = NUMBER.fullmatch(text)
        if match is None:
            if NOT_FINITE.fullmatch(text):
                raise Malformed("not-finite", f"{cell} is not a finite number")
            hint = "write numbers like 3, -0.25, 1e-3, 1/3 or sqrt(2), and start comments with #"
            raise Malformed("not-a-number", f"{show(str(cell))} is not a number", hint)
        if match[4]:
            return self._element(int(match[4]))
        if match[3] or (match[1] and len(text) > _MOST_DIGITS):
            return _evaluated(text)
        if match[1]:
            return int(text)
        exponent = text.lower().partition("e")[2] or "0"
        if len(text) > _MOST_DIGITS or abs(int(exponent)) > _MOST_DIGITS:
            message = f"the decimal {show(text)} has over {_MOST_DIGITS:,} digits"
            raise Malformed("not-a-number", message)
        digits = len(text) + abs(int(exponent))
        charge(4000 + digits * digits // 20, "reading numbers")
        hold(150 + digits, "reading numbers")
        return self._float(Fraction(text))

    def _element(self, number: int) -> Value:
        field = self.params.get("over")
        if not number < getattr(field, "order", 0):
            raise Malformed("not-a-number", f"the problem has no field with an element F({number})")
        return field.element(number)  # type: ignore[union-attr]

    def _float(self, value: Fraction) -> Value:
        self.has_floats |= value.denominator != 1
        if self.snap is None or value.denominator == 1:
            return rational(value)
        snapped = simplest(value, self.snap)
        self._moves += snapped != value
        self._farthest = max(self._farthest, abs(snapped - value))
        return snapped

    def numbers(self, cells: Sequence[Value], where: Callable[[int], str]) -> Array:
        """Cells as a flat exact array. Each spelling is read once; `where` names a cell's place."""
        charge(150 * len(cells), "reading numbers")
        reserve(24 * len(cells), "reading numbers")
        is_plain = set(map(type, cells)) <= {str, Decimal, int}
        spellings = list(dict.fromkeys(cells)) if is_plain else cells
        values = np.empty(len(spellings), object)
        for index, cell in enumerate(spellings):
            try:
                values[index] = self.number(cell)
            except Malformed as error:
                place = where(cells.index(cell) if is_plain else index)
                raise Malformed(error.code, f"{place}: {error.message}", error.hint) from None
        if not is_plain:
            return narrowed(values)
        position = dict(zip(spellings, range(len(spellings)), strict=True))
        return narrowed(values)[np.fromiter(map(position.__getitem__, cells), np.intp, len(cells))]

    def array(self, array: Array, where: Callable[[int], str]) -> Array:
        """A numeric array as an exact one. `where` names the place of a row."""
        if array.dtype.kind != "f":
            return exact_array(array)
        charge(6 * array.size, "reading the array")
        reserve(25 * array.size, "reading the array")
        if not (finite := np.isfinite(array)).all():
            index = np.unravel_index(finite.argmin(), array.shape)
            message = f"{where(int(index[0]))}: {array[index]} is not a finite number"
            raise Malformed("not-finite", message)
        if (array == np.rint(array)).all():
            return exact_array(array)
        charge(40 * array.size, "reading the array")
        distinct = np.unique(array)
        charge(4000 * len(distinct), "reading the array")
        hold(8 * array.size + 150 * len(distinct), "reading the array")
        values = np.array([self.number(value) for value in distinct], object)
        return narrowed(values)[np.searchsorted(distinct, array)]

    def account(self) -> tuple[str, ...]:
        """All that the verdict should say about this reading."""
        notes = list(self.notes)
        if self.inferred:
            found = ", ".join(f"{name}={show(self.params[name])}" for name in self.inferred)
            notes.append(f"taken from the data: {found}")
        if self._moves and self.snap is not None:
            notes.append(
                f"snapped {counted(self._moves, 'distinct float')} to the simplest rational within "
                f"{_short(self.snap)}, moving none by over {_short(self._farthest)}: "
                "the snapped object is the one certified or refuted"
            )
        elif self.snap is not None:
            notes.append("snapping changed no number")
        elif self.has_floats:
            notes.append("floats were read exactly; --snap DISTANCE would move them to fractions")
        return tuple(notes)


def _short(value: Fraction) -> str:
    """Three digits, rounded up."""
    from decimal import ROUND_UP, Context

    return f"{Context(3, ROUND_UP).divide(value.numerator, value.denominator).normalize():g}"


def _evaluated(text: str) -> Value:
    if ratio := re.fullmatch(r"([-+]?[0-9]{1,300}) ?/ ?0*([1-9][0-9]{0,300})", text):
        charge(3000, "reading numbers")
        return rational(Fraction(int(ratio[1]), int(ratio[2])))
    from certlang.interpreter.program import evaluate_text

    try:
        return exact_number(evaluate_text(text))
    except Malformed as error:
        raise Malformed("not-a-number", f"{show(text)} is not a number: {error.message}") from None
