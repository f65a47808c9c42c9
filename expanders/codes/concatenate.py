"""`concatenate(outer, inner)`: each symbol of an outer word replaced by an inner word."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property

import numpy as np

from certlang.algebra.modular import Residues, to_digits
from certlang.expanders import base, layout
from certlang.expanders.base import Expander, Shape
from certlang.expanders.codes.span import Span
from certlang.expanders.operands import operand
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.points import Points, point_rows
from certlang.values.text import counted, show
from certlang.values.types import Array, Value

_WHAT = "listing a concatenation"


class Concatenation(Expander):
    """Symbol number x becomes `table[x]`, or the digits of x times the rows of `inner`.

    Two symbols may become one word, so the result can be smaller than the outer code.
    """

    kind = "a concatenation"

    def __init__(self, outer: Form, inner: Span | Points) -> None:
        """Listed inner words are in the order of the symbols, and may repeat."""
        self.outer = outer
        self.inner = inner if isinstance(inner, Span) else None
        self.table = inner.array if isinstance(inner, Points) else None
        self._words = inner
        self._fields = inner.fields if isinstance(inner, Points) else (inner.field,) * inner.width
        self.made_of([outer])
        self._check_symbols()

    def _check_symbols(self) -> None:
        outline, words = base.shape(self.outer), self._words
        if outline is None:
            return
        if isinstance(words, Span):
            for field in filter(None, outline.fields):
                if (field.characteristic, field.degree) != (words.modulus, len(words.rows)):
                    raise Malformed(
                        "bad-inner-code",
                        f"a symbol of {field} has {counted(field.degree, 'coefficient')} in "
                        f"GF({show(field.characteristic)}), but the inner span has "
                        f"{counted(len(words.rows), 'row')} over {show(words.over)}",
                        "the inner span needs a row for each coefficient, over the prime field",
                    )
            if outline.field:
                return
            count = base.bounded_power(words.modulus, len(words.rows))
        else:
            count = len(words.array)
        stray = base.stray_entry(self.outer, 0, count - 1)
        if stray is not None:
            raise Malformed(
                "bad-inner-code",
                f"the outer code has the symbol {show(stray)}, but the inner code has "
                f"{counted(count, 'word')}, for the symbols from 0 on",
            )

    def encoded(self, symbols: Array) -> Array:
        """The concatenated word of each row of symbol numbers."""
        words = self._words
        width = symbols.shape[1] * words.width
        layout.charge_rows(len(symbols), width, _WHAT)
        if isinstance(words, Points):
            return words.array[symbols.astype(np.int64)].reshape(len(symbols), width)
        digits = to_digits(symbols.ravel(), words.modulus, len(words.rows))
        return layout.exact(words.ring.matmul(digits, words.rows).reshape(len(symbols), width))

    @cached_property
    def is_injective(self) -> bool:
        """Whether different outer words give different words."""
        words = self._words
        if isinstance(words, Span):
            if words.few_words is not None:
                return words.size() == len(words.few_words)
            return words.orders == [words.modulus] * len(words.rows)
        return arrays.first_repeat(words.array) is None

    @cached_property
    def linear(self) -> Span | None:
        """The same words as a span, if the outer code is one and the inner map is additive."""
        outer, words = self.outer, self._words
        if not isinstance(outer, Span):
            return None
        prime = outer.field.characteristic if outer.field else outer.modulus
        field = self._fields[0] if self._fields else None
        if len(set(self._fields)) > 1 or (field and (field.order, field.degree) != (prime, 1)):
            return None
        if isinstance(words, Span):
            additive = words.modulus == prime
        else:
            additive = _is_additive(words.array[: outer.modulus], outer.modulus, prime)
        if not additive:  # hypothesis
            return None
        return Span(self.encoded(outer.additive_rows()), field or prime)

    def definition(self) -> Hashable | None:
        return base.signature(self.outer), base.signature(self._words)

    def measure(self) -> Shape | None:
        outline = base.shape(self.outer)
        if outline is None:
            return None
        if not outline.width:
            return outline
        return Shape(outline.width * self._words.width, *base.filled_shape(self._words)[1:])

    def estimate(self) -> int:
        return self.outer.bound()

    def count(self) -> int:
        if self.is_injective:  # suffices
            return self.outer.size()
        return super().count() if self.linear is None else self.linear.size()

    def _image(self, outer: Points) -> Points:
        symbols = outer.array
        if symbols.dtype == object:
            symbols = layout.each_entry(int, symbols)
        return Points(self.encoded(symbols), self._fields * outer.width)

    def expand(self) -> Points:
        if self.is_injective or self.linear is not None:
            return self.list_pieces(_WHAT)
        return layout.keep(layout.distinct(self._image(self.outer.points())), _WHAT)

    def pieces(self) -> Iterator[Points]:
        if self.linear is not None:
            return base.pieces(self.linear)
        return map(self._image, base.pieces(self.outer)) if self.is_injective else super().pieces()

    def holds(self, points: Points) -> Array:
        return super().holds(points) if self.linear is None else self.linear.holds(points)

    def some_member(self) -> tuple[Value, ...]:
        return tuple(self.encoded(np.array([base.some_member(self.outer)], object))[0].tolist())


def _is_additive(table: Array, order: int, prime: int) -> bool:
    """Whether the words of the symbols 0..order-1 depend linearly on their digits."""
    if len(table) != order or table.dtype == object or prime < 2:
        return False
    units = [1]
    while units[-1] * prime < order:
        units.append(units[-1] * prime)
    digits = to_digits(np.arange(order), prime, len(units))
    return bool((Residues(prime).matmul(digits, table[units] % prime) == table).all())


def concatenate(outer: Value, inner: Value) -> Concatenation:
    if isinstance(inner, dict):
        by_number = {getattr(key, "number", key): word for key, word in inner.items()}
        if set(by_number) != set(range(len(inner))):
            raise Malformed(
                "bad-inner-code", "the keys of the inner code must be 0, 1, 2 and so on"
            )
        inner = [by_number[number] for number in range(len(inner))]
    words = inner if isinstance(inner, Span) else Points(*point_rows(inner))
    return Concatenation(operand(outer), words)
