"""kissing(d) and kissing_theta(d, cos): many vectors, no two with too large a cosine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import ClassVar

import numpy as np

from certlang.families import register
from certlang.families.answers import objects
from certlang.families.coordinates import real_rows, require_real, require_width
from certlang.families.greedy import greedy_groups, has_groups
from certlang.families.kissing.angles import Bound, too_close, zero_vector
from certlang.families.kissing.listed import VectorList
from certlang.families.kissing.scan import Scan, scan_steps
from certlang.families.kissing.vectors import Vectors
from certlang.problems.family import Family, Rule, Space, require_integer
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.form import POINT_SETS, Form, Kind
from certlang.values.points import Points, as_form, as_points, repeated_point
from certlang.values.text import counted, show
from certlang.values.types import (
    Array,
    Irrational,
    Packed,
    Set,
    Value,
    Vec,
    is_set,
    members,
    rational,
)

_HALF = Fraction(1, 2)
_GREEDY_BATCH = 256


class SphericalCode(Family):
    """Non-zero vectors of `d` real coordinates, any two with a cosine of at most `bound`."""

    d: int

    takes = POINT_SETS | {Kind.VECTORS}
    answer = objects.Vectors("d")
    example = "problem kissing(d=4)\nanswer signs(arrangements([1, 0, 0, 0])) | signs([1, 1, 1, 1])"
    helpers = ("arrangements", "signs", "span", "orbit", "perm", "gram", "words")
    proved_forms = ("signs", "arrangements", "orbit", "gram")

    @property
    def bound(self) -> Value:
        return _HALF

    def coerce(self, value: Value) -> Form:
        if isinstance(value, VectorList):
            if len(value.array) and value.array.shape[1] != self.d:
                require_width(value.exact_rows([0])[0].tolist(), self.d)
            return value
        if isinstance(value, Form) and not isinstance(value, Points):
            return self._coerce_form(value)
        if self._is_float_matrix(value):
            return VectorList(np.asarray(value, np.float64))
        rows = real_rows(value, self.d)
        return as_points(value) if is_set(value) else VectorList(rows)

    def _is_float_matrix(self, value: Value) -> bool:
        """Floats stay as they are, since few of them are ever needed as fractions."""
        if not isinstance(value, np.ndarray) or value.dtype.char not in "efd" or value.ndim != 2:
            return False
        charge(3 * value.size, "reading the vectors")
        fractional = np.isfinite(value).all() and (value != np.rint(value)).any()
        return bool(fractional) and value.shape[1] == self.d

    def _coerce_form(self, form: Form) -> Form:
        from certlang.expanders import base
        from certlang.expanders.sequences.gram import Gram

        if isinstance(form, Gram):
            return form.in_dimension(self.d)
        form = as_form(form)
        outline = base.shape(form)
        if outline is not None:
            require_real(outline.fields)
            if outline.width != self.d:
                found = counted(outline.width, "coordinate")
                raise Malformed("wrong-length", f"the vectors have {found}, not {show(self.d)}")
        return form

    def test(self, form: Form) -> Proof | Refutation:
        listed = form if isinstance(form, VectorList) else VectorList(form.points().array)
        count = listed.size()
        if count:
            vectors = Vectors(listed.source)
            zero = vectors.first_zero()
            if zero is not None and listed is form:
                return zero_vector(self.d, f" (entry {zero})", indices=(zero,))
            if zero is not None:
                return zero_vector(self.d)
            bound = Bound(self.bound)
            if self.bound == 1:  # which every pair passes, a repeat too
                pair = arrays.first_repeat(listed.exact_rows(slice(None)))
            else:
                pair = Scan(vectors, mirror=bound.rounded > 0.01).too_close(bound)
            if pair is not None:
                left, right = listed.exact_rows(list(pair)).tolist()
                if left == right:
                    return repeated_point(left, *pair)
                if listed is not form:
                    return too_close(left, right, bound)
                origin = f" (entries {pair[0]} and {pair[1]})"
                return too_close(left, right, bound, origin, indices=pair)
        summary = f"{counted(count, 'vector')} in dimension {show(self.d)}, all pairs tested"
        return Proof("expansion", summary, size=count)

    def cost(self, form: Form) -> int:
        from certlang.expanders.sequences.gram import Gram

        count = form.bound()
        factoring = 5000 * count * count * self.d if isinstance(form, Gram) else 0
        return factoring + 30 * count * self.d + scan_steps(count * count // 2, self.d)

    def rules(self, form: Form) -> Sequence[Rule]:
        if isinstance(form, (VectorList, Points)):
            return ()
        from certlang.expanders.sequences.gram import Gram

        if isinstance(form, Gram):
            return (register.GRAM_MATRIX,)

        return register.SUBSET, register.GREATEST_INNER_PRODUCTS, register.REPRESENTATIVES

    def space(self) -> Space:
        return Space(self.d)

    def admits(self, form: Form) -> bool:
        """Whether the kernel and the rules may be given this superset of an answer."""
        from certlang.expanders import base

        return not any(base.filled_shape(form).fields)

    def greedy(self, candidates: Value, start: Value) -> Set:
        is_points = isinstance(candidates, Form) and candidates.member_kind is Kind.POINTS
        if not is_points and not isinstance(candidates, Packed):
            listed = members(candidates, "a collection of candidates")
            if has_groups(listed):
                return greedy_groups(
                    members(start), listed, partial(real_rows, width=self.d), self._fits
                )
            candidates = candidates if is_set(candidates) else listed
        given, offered = real_rows(start, self.d), real_rows(candidates, self.d)
        if not len(given) + len(offered):
            return Set()
        kept, bound = given, Bound(self.bound)
        for first in range(0, len(offered), _GREEDY_BATCH):
            batch = offered[first : first + _GREEDY_BATCH]
            batch = batch[(batch != 0).any(axis=1)]
            others = kept[(kept != 0).any(axis=1)]
            refused = {i for i, _ in _conflicts(batch, others, bound)}
            batch = batch[[i for i in range(len(batch)) if i not in refused]]
            refused = set()
            for i, j in sorted(_conflicts(batch, batch, bound)):
                if i < j and i not in refused:
                    refused.add(j)
            charge(2 * kept.size, "choosing vectors")
            kept = np.concatenate([kept, batch[[i for i in range(len(batch)) if i not in refused]]])
        return Set(map(Vec, Points(kept).vectors(kept)))

    def _fits(self, new: Array, rows: Array) -> bool:
        if not (new != 0).any(axis=1).all():
            return False
        rows = rows[(rows != 0).any(axis=1)]
        twins = np.arange(len(rows) - len(new), len(rows))
        return (
            Scan(Vectors(np.concatenate([new, rows])), twins).too_close(Bound(self.bound)) is None
        )


def _conflicts(left: Array, right: Array, bound: Bound) -> Iterator[tuple[int, int]]:
    """Every pair of a left and a right row that are too close."""
    if len(left) and len(right):
        vectors = Vectors(np.concatenate([left, right]))
        for rows, columns in Scan(vectors, np.full(len(left), -1)).suspects(bound):
            close = vectors.too_close(rows, columns, bound)
            charge(300 * len(rows), "choosing vectors")
            yield from zip(rows[close].tolist(), (columns[close] - len(left)).tolist(), strict=True)


@dataclass(frozen=True)
class Kissing(SphericalCode):
    name: ClassVar[str] = "kissing"
    task = (
        "Find as many non-zero vectors in dimension {d} as you can, of any lengths, such that the "
        "angle between any two is at least 60 degrees."
    )
    d: int

    def __post_init__(self) -> None:
        require_integer(self, "d", 1)


@dataclass(frozen=True)
class KissingTheta(SphericalCode):
    """Takes `cos` or `cos100`, and fills in the other, so that both spell one problem."""

    name: ClassVar[str] = "kissing_theta"
    task = (
        "Find as many non-zero vectors in dimension {d} as you can, of any lengths, such that the "
        "cosine of the angle between any two is at most {cos}."
    )
    d: int
    cos100: Value = field(default=None, compare=False)
    cos: Value = None

    def __post_init__(self) -> None:
        require_integer(self, "d", 1)
        stated = [self._cosine(key) for key in ("cos100", "cos") if getattr(self, key) is not None]
        if not stated or stated[0] != stated[-1]:
            fault = "two different bounds" if stated else "no bound"
            hint = "give either `cos`, as in cos=1/3, or `cos100`, the cosine in hundredths"
            raise Malformed("bad-parameter", f"{self.name} was given {fault} on the cosine", hint)
        hundredths = 100 * stated[0]
        whole = isinstance(hundredths, (int, Fraction)) and hundredths.denominator == 1
        object.__setattr__(self, "cos", stated[0])
        object.__setattr__(self, "cos100", int(hundredths) if whole else None)

    def _cosine(self, key: str) -> Value:
        value, unit = getattr(self, key), 100 if key == "cos100" else 1
        if type(value) in (int, float, Fraction) or isinstance(value, Irrational):
            value = arrays.exact_number(value)
            if -unit <= value <= unit:
                value = value * Fraction(1, unit)
                return rational(value) if isinstance(value, Fraction) else value
        domain = f"a number from -{unit} to {unit}"
        message = f"{self.name} needs {key} to be {domain}, but it is {show(value)}"
        raise Malformed("bad-parameter", message)

    @property
    def bound(self) -> Value:
        return self.cos

    def statement(self, latex: bool = False) -> str:
        cosine = show(self.cos, 4000) if self.cos100 is None else f"{self.cos100}/100"
        return self.task.format(d=show(self.d, 4000), cos=cosine)

    def in_full(self) -> str:
        return str(self)

    def __str__(self) -> str:
        stated = f"cos={show(self.cos, 4000)}" if self.cos100 is None else f"cos100={self.cos100}"
        return f"{self.name}(d={show(self.d, 4000)}, {stated})"
