"""Listed vectors that keep their order and their repeats, for the kernel to find."""

from __future__ import annotations

import numpy as np

from certlang.families.kissing.vectors import Layers
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import Form, Kind
from certlang.values.points import Points
from certlang.values.types import Array, Value


class VectorList(Form):
    """The rows of an exact array or of finite float64s. Once it is proved, they are distinct."""

    kind = "a list of vectors"
    member_kind = Kind.VECTORS

    def __init__(self, source: Array | Layers) -> None:
        self.source = source
        self.array = source.array if isinstance(source, Layers) else source

    def exact_rows(self, rows: Value) -> Array:
        if isinstance(self.source, Layers):
            return Layers(self.array[rows], self.source.roots).entries()
        chosen = self.array[rows]
        return arrays.exact_array(chosen) if chosen.dtype == np.float64 else chosen

    def size(self) -> int:
        return len(self.array)

    def expand(self) -> Points:
        return Points(self.exact_rows(slice(None)))


class QuadraticVectors(VectorList):
    """Vectors with the entries `a + b * sqrt(radicand)`, from an int64 array of pairs (a, b)."""

    def __init__(self, pairs: Array, radicand: int) -> None:
        if radicand < 2 or not _is_squarefree(radicand):
            message = f"the radicand must be squarefree and above 1, not {radicand}"
            raise Malformed("domain", message)
        super().__init__(Layers(pairs, (1, radicand)))


def _is_squarefree(number: int) -> bool:
    if number <= 3:  # the usual radicands, for which factoring need not be loaded
        return True
    from certlang.algebra.primes import factor

    return max(factor(number).values()) == 1
