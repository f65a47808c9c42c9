"""Finite groups. The elements of each are numbered from 0, in the order in which it lists them."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from math import prod
from typing import Any

import numpy as np

from certlang.algebra.modular import Residues
from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import modpow_steps
from certlang.runtime.errors import Malformed
from certlang.values.text import show
from certlang.values.types import Array, Collection, Value

_WHAT = "group arithmetic"


class Group(Collection):
    """A finite group: the set of its elements, with their product."""

    kind = "a group"
    order: int

    @abstractmethod
    def find(self, value: Value) -> int | None:
        """The number of an element, or None for any other value."""

    @abstractmethod
    def element(self, index: int) -> Value: ...

    @abstractmethod
    def multiply(self, left: Value, right: Value) -> Value:
        """The product of two values that are known to be elements."""

    @abstractmethod
    def inverse(self, value: Value) -> Value: ...

    @abstractmethod
    def _right_table(self, value: Value) -> Array: ...

    def right_table(self, value: Value) -> Array:
        """At the number of each element x, the number of `x * value`."""
        charge(5000 + 8 * self.order, "multiplying all elements of a group")
        reserve(24 * self.order, "multiplying all elements of a group")
        return self._right_table(self.element(self.index(value)))

    @property
    def identity(self) -> Value:
        return self.element(0)

    def index(self, value: Value) -> int:
        found = self.find(value)
        if found is None:
            raise Malformed(
                "not-in-group",
                f"{show(value)} is not an element of {show(self)}",
                f"its elements are written like {show(self.identity)}, "
                "and integers are not reduced for you: use `%`",
            )
        return found

    def size(self) -> int:
        return self.order

    def __iter__(self) -> Iterator[Value]:
        return map(self.element, range(self.order))

    def __contains__(self, value: Value) -> bool:
        return self.find(value) is not None

    def __mul__(self, other: Any) -> Group:
        return DirectProduct(self, other) if isinstance(other, Group) else NotImplemented


class Cyclic(Group):
    """The integers modulo `order`, under addition."""

    def __init__(self, order: int) -> None:
        self.order = order
        self._steps = 200 + order.bit_length() // 8

    def find(self, value: Value) -> int | None:
        charge(self._steps, _WHAT)
        if hasattr(value, "number") and value == value.number:
            value = value.number
        return int(value) if isinstance(value, int) and 0 <= value < self.order else None

    def element(self, index: int) -> int:
        charge(self._steps, _WHAT)
        return index

    def multiply(self, left: Value, right: Value) -> int:
        return self.element((int(left) + int(right)) % self.order)

    def inverse(self, value: Value) -> int:
        return self.element(-int(value) % self.order)

    def _right_table(self, value: Value) -> Array:
        return np.concatenate((np.arange(value, self.order), np.arange(value)))

    def __repr__(self) -> str:
        return f"cyclic({show(self.order)})"


class DirectProduct(Group):
    """Tuples with an entry from each factor."""

    def __init__(self, *factors: Group) -> None:
        size = sum(factor.order.bit_length() for factor in factors)
        self._steps = 300 + len(factors) * (200 + modpow_steps(0, size))
        charge(self._steps, _WHAT)
        self.factors = factors
        self.order = prod(factor.order for factor in factors)

    def find(self, value: Value) -> int | None:
        charge(self._steps, _WHAT)
        if not isinstance(value, (tuple, list)) or len(value) != len(self.factors):
            return None
        index = 0
        for factor, entry in zip(self.factors, value, strict=True):
            if (found := factor.find(entry)) is None:
                return None
            index = index * factor.order + found
        return index

    def element(self, index: int) -> tuple[Value, ...]:
        charge(self._steps, _WHAT)
        entries = []
        for factor in reversed(self.factors):
            index, digit = divmod(index, factor.order)
            entries.append(factor.element(digit))
        return tuple(reversed(entries))

    def multiply(self, left: Value, right: Value) -> tuple[Value, ...]:
        return tuple(f.multiply(x, y) for f, x, y in zip(self.factors, left, right, strict=True))

    def inverse(self, value: Value) -> tuple[Value, ...]:
        return tuple(f.inverse(x) for f, x in zip(self.factors, value, strict=True))

    def _right_table(self, value: Value) -> Array:
        table = np.zeros(1, np.int64)
        for factor, entry in zip(self.factors, value, strict=True):
            charge(3000 + len(table), _WHAT)
            table = (table[:, None] * factor.order + factor.right_table(entry)).ravel()
        return table

    def __repr__(self) -> str:
        charge(self._steps, _WHAT)
        if all(isinstance(factor, Cyclic) for factor in self.factors):
            return f"cyclic({', '.join(show(factor.order) for factor in self.factors)})"
        return f"({' * '.join(map(show, self.factors))})"


class Semidirect(DirectProduct):
    """Pairs with (x, y)(u, v) = (x + u mod m, y a^u + v mod n), as in Comellas' tables."""

    def __init__(self, m: int, n: int, a: int) -> None:
        super().__init__(Cyclic(m), Cyclic(n))
        self.m, self.n, self.a = m, n, a
        if self._twist(m) != 1 % n:  # hypothesis
            raise Malformed(
                "not-a-group",
                f"{self} is not a group: {show(a)}^{show(m)} is {show(self._twist(m))} "
                f"modulo {show(n)}, not 1",
                "in semidirect(m, n, a), the order of a modulo n must divide m",
            )

    def _twist(self, exponent: int) -> int:
        size = max(self.n.bit_length(), self.a.bit_length())
        charge(self._steps + modpow_steps(exponent.bit_length(), size), _WHAT)
        return pow(self.a, exponent, self.n)

    def multiply(self, left: Value, right: Value) -> tuple[int, int]:
        x, y, u, v = map(int, (*left, *right))
        return (x + u) % self.m, (y * self._twist(u) + v) % self.n

    def inverse(self, value: Value) -> tuple[int, int]:
        x, y = map(int, value)
        return -x % self.m, -y * self._twist(-x % self.m) % self.n

    def _right_table(self, value: Value) -> Array:
        u, v = value
        ring = Residues(self.n)
        second = ring.add(ring.multiply(np.arange(self.n), self._twist(u)), v)
        return (self.factors[0].right_table(u)[:, None] * self.n + second).ravel()

    def __repr__(self) -> str:
        return f"semidirect({show(self.m)}, {show(self.n)}, {show(self.a)})"
