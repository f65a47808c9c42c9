"""What a function is called on to learn what it computes at every argument at once."""

from __future__ import annotations

from abc import abstractmethod
from typing import Any, NoReturn, Self


class TraceEnded(Exception):
    """The function did more with an unknown than arithmetic, so the trace says nothing.

    This is no `Malformed`, which code on the way may catch and take for an answer.
    """


class Unknown:
    """An expression in unknowns. It refuses every test, so that no branch is taken on it."""

    __slots__ = ()

    @abstractmethod
    def __add__(self, other: Any) -> Self: ...

    @abstractmethod
    def __mul__(self, other: Any) -> Self: ...

    def _raised(self, exponent: int) -> Self:
        result = self * 0 + 1
        for bit in bin(exponent)[2:]:
            result *= result
            if bit == "1":
                result *= self
        return result

    def __radd__(self, other: Any) -> Self:
        return self.__add__(other)

    def __rmul__(self, other: Any) -> Self:
        return self.__mul__(other)

    def __pos__(self) -> Self:
        return self

    def __neg__(self) -> Self:
        return self * -1

    def __sub__(self, other: Any) -> Self:
        return -(-self + other)

    def __rsub__(self, other: Any) -> Self:
        return -self + other

    def _end(self, *_: Any) -> NoReturn:
        raise TraceEnded

    # Whatever could tell one value of an unknown from another ends the trace.
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = equals = _end
    __hash__ = __bool__ = __int__ = __index__ = __str__ = __repr__ = __rpow__ = _end
    number = field = kind = property(_end)
