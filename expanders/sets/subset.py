"""What intersections and differences share: they keep some of the points of another form."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

from certlang.expanders import base, layout
from certlang.expanders.base import Expander, Shape
from certlang.expanders.sets.interval import Interval
from certlang.runtime.errors import Undecided
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.types import Array, Value


class Subset(Expander):
    @property
    @abstractmethod
    def source(self) -> Form:
        """The form that is listed, if it comes to that."""

    @abstractmethod
    def keeps(self, points: Points) -> Array:
        """Which of these points of the source are members."""

    @abstractmethod
    def conditions(self) -> tuple[Sequence[Form], Sequence[Form]]: ...

    def kept(self, points: Points) -> Points:
        return layout.chosen(points, self.keeps(points))

    def definition(self) -> Hashable | None:
        return tuple(map(base.signature, self.parts))

    def estimate(self) -> int:
        return self.source.bound()

    def count(self) -> int:
        if self.bound() <= base.SMALL:
            return len(self.points().array)
        from certlang.expanders.sets.counting.venn import count_shared

        outline = base.shape(self.source)
        return 0 if outline is None else count_shared([self], outline.width)

    def refined(self) -> Form:
        from certlang.expanders.sets.cells import has_joints, restricted

        if self.bound() <= base.SMALL:
            return self.points()
        needed, barred = self.conditions()
        if not has_joints(self.source):
            return self
        return restricted(self.source, [form for form in needed if form is not self.source], barred)

    def is_empty(self) -> bool:
        return self.size() == 0

    def measure(self) -> Shape | None:
        if self.bound() <= base.SMALL:
            return base.shape(self.points())
        return None if self.is_empty() else base.shape(self.source)

    def stray_entry(self, low: int, high: int) -> Value | None:
        """Integers are counted, since the source's strays may be just what was cut away."""
        from certlang.expanders.sets.counting.venn import count_shared

        outline = base.filled_shape(self)
        if outline.width == 1 and outline.fields == {None}:
            with suppress(Undecided):
                if (
                    count_shared([self, Interval(range(low, high + 1))], 1) == self.size()
                ):  # suffices
                    return None
        return super().stray_entry(low, high)

    def expand(self) -> Points:
        return layout.keep(self.kept(self.source.points()), f"listing {self.kind}")

    def pieces(self) -> Iterator[Points]:
        return map(self.kept, base.pieces(self.source))

    def holds(self, points: Points) -> Array:
        inside = base.holds(self.source, points)
        inside[inside] = self.keeps(layout.chosen(points, inside))
        return inside
