"""An answer that is too large to list, drawn as the tree of forms that it is made of."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from certlang.pictures import canvas
from certlang.pictures.canvas import Canvas
from certlang.runtime.budget import current
from certlang.runtime.errors import Stop
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.text import show

_MOST_ROWS = 16
_MOST_CHILDREN = 5
_INDENT = 0.05
_STEPS_TO_COUNT = 200_000_000


@dataclass
class _Row:
    depth: int
    text: str
    parent: int | None = None
    points: Points | None = None


@dataclass
class _Tree:
    rows: list[_Row] = field(default_factory=list)
    seen: set[Form] = field(default_factory=set)

    def add(self, form: Form, copies: int = 1, parent: int | None = None) -> None:
        depth = 0 if parent is None else self.rows[parent].depth + 1
        text = f"{canvas.amount(copies)} copies of " * (copies > 1)
        text += f"{canvas.plain(form.name, 20)}: " if form.name else ""
        is_new = form not in self.seen
        self.seen.add(form)
        text += _described(form) if is_new else f"{form.kind}, as above"
        place = len(self.rows)
        self.rows.append(_Row(depth, text, parent, form if isinstance(form, Points) else None))
        parts = _parts(form) if is_new else []
        for index, (part, power) in enumerate(parts):
            if len(self.rows) >= _MOST_ROWS or (index >= _MOST_CHILDREN and len(parts) > index + 1):
                self.rows.append(_Row(depth + 1, f"and {len(parts) - index:,} more", place))
                break
            if depth >= 7:
                self.rows.append(_Row(depth + 1, "and so on", place))
                break
            self.add(part, power, place)


def _parts(form: Any) -> list[tuple[Form, int]]:
    factors = getattr(form, "factors", None)
    if factors and isinstance(factors[0], tuple):
        return list(factors)
    parts = factors or getattr(form, "parts", ())
    parts = parts if isinstance(parts, tuple) else ()
    others = [getattr(form, name, None) for name in ("base", "inner")]
    parts += tuple(other for other in others if not any(other is part for part in parts))
    found = [part for part in parts if isinstance(part, Form)]
    return list(Counter(found).items())


def _described(form: Any) -> str:
    if hasattr(form, "value"):  # the answer to a declared family
        return canvas.plain(show(form.value, 80), 80)
    facts = [form.kind]
    if getattr(form, "field", None) is not None:
        facts[0] += f" over {form.field}"
    try:
        with current().capped(_STEPS_TO_COUNT):
            if hasattr(form, "vertices"):
                facts.append(f"{canvas.amount(form.vertices)} vertices")
            if hasattr(form, "group"):
                facts.append(f"from a group of order {canvas.amount(form.group.order)}")
            elif not hasattr(form, "vertices"):
                facts.append(f"size {canvas.amount(form.size())}")
    except Stop:
        pass  # it cannot be counted without a list
    if isinstance(form, Points) and len(form.array):
        facts.append(f"length {form.width:,}")
    if isinstance(getattr(form, "order", None), int):
        facts.append(f"order {canvas.amount(form.order)}")
    if isinstance(getattr(form, "shape", None), tuple):
        facts.append(" by ".join(map(canvas.amount, form.shape)))
    return canvas.plain(", ".join(facts), 80)


def structure(sheet: Canvas) -> str:
    tree = _Tree()
    tree.add(sheet.form)
    count = len(tree.rows)
    (axes,) = sheet.panels(0.1 + 0.46 * count)
    axes.set(xlim=(0, 1), ylim=(count - 0.5, -0.5))
    axes.set_axis_off()
    for place, row in enumerate(tree.rows):
        left = 0.005 + _INDENT * row.depth
        shape = FancyBboxPatch((left, place - 0.38), 0.99 - left, 0.76, "square,pad=0")
        shape.set(facecolor=canvas.PALE, edgecolor=canvas.INK if place == 0 else canvas.GREY)
        axes.add_patch(shape)
        size = min(9, 720 * (0.97 - left - 0.2 * bool(row.points)) / len(row.text))
        axes.text(left + 0.012, place, row.text, va="center", size=size)
        if row.parent is not None:
            stem = left - _INDENT / 2
            axes.plot([stem, stem, left], [row.parent + 0.38, place, place], color=canvas.GREY)
        if row.points is not None:
            _thumbnail(axes, row.points, place)
    if count == 1:
        return ""
    return "The answer is drawn as its structure: under each form are those that it is made of."


def _thumbnail(axes: Axes, points: Points, place: int) -> None:
    """The first points, a column each."""
    sample = points.array[:60, :24].T
    if sample.size and sample.dtype != object:
        sample = sample.astype(float) - sample.min()
        inset = axes.inset_axes((0.8, place - 0.3, 0.185, 0.6), transform=axes.transData)
        canvas.symbol_cells(inset, sample, int(sample.max()) + 1)
        inset.set_axis_off()
