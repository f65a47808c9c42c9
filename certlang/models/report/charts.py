"""Where the marks of the page's charts go. The templates draw them as SVG."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from certlang.models.report.scores import LENGTH_BANDS, Entry
from certlang.models.report.tables import dollars, fixed, headline, percent
from certlang.values.text import cut

LEFT, RIGHT, TOP, BOTTOM = 44, 468, 14, 256
_LETTER, _LINE = 6.2, 13  # the room that a label takes
_SIDES = [(9, 0, 0.0), (-9, 0, 1), *((0, y, at) for y in (-_LINE, _LINE) for at in (0.5, 0, 1))]

Scale = Callable[[float], float]
Ticks = list[tuple[float, str]]


class Mark(NamedTuple):
    entry: Entry
    x: float
    y: float
    tip: str


class Label(NamedTuple):
    x: float
    y: float
    text: str
    anchor: float = 0  # the share of its width that is left of x

    @property
    def left(self) -> float:
        return self.x - self.anchor * self.width

    @property
    def width(self) -> float:
        return _LETTER * len(self.text)


class Chart(NamedTuple):
    title: str
    x_title: str
    x_ticks: Ticks
    y_ticks: Ticks
    series: list[list[Mark]]  # the marks of each are joined
    labels: Sequence[Label] = ()


def charts_of(entries: Sequence[Entry]) -> list[Chart]:
    """Those that the entries, all of one benchmark, have the figures for."""
    score = "Score" if entries[0].benchmark == "exam" else "Average accuracy"
    charts = [
        _scatter(entries, f"{score} against tokens", "mean_output_tokens"),
        _scatter(entries, f"{score} against cost", "cost"),
        _lengths(entries),
    ]
    return [chart for chart in charts if chart]


def _scatter(entries: Sequence[Entry], title: str, figure: str) -> Chart | None:
    entries = [e for e in entries if e.figures[figure] and e.score is not None]
    if not entries:
        return None
    is_cost = figure == "cost"
    x_of, x_ticks = _logarithmic([entry.figures[figure] for entry in entries], "$" * is_cost)
    y_of, y_ticks = _linear(max(entry.score or 0 for entry in entries))
    marks = []
    for entry in entries:
        value = entry.figures[figure]
        amount = dollars(value) if is_cost else f"{fixed(value, 0)} tokens"
        tip = f"{entry.name}, {entry.track} track: {headline(entry)} for {amount}"
        marks.append(Mark(entry, x_of(value), y_of(entry.score or 0), tip))
    x_title = "total cost" if is_cost else "mean output tokens of a reply"
    return Chart(title, x_title, x_ticks, y_ticks, [[mark] for mark in marks], _labels(marks))


def _lengths(entries: Sequence[Entry]) -> Chart | None:
    used = [i for entry in entries for i, band in enumerate(entry.by_length) if band.replies]
    if not used:
        return None
    x_of, (y_of, y_ticks) = _scale(min(used) - 0.5, max(used) + 0.5, LEFT, RIGHT), _linear(100)
    series = [
        [
            Mark(entry, x_of(i), y_of(100 * share), f"{entry.name}: {percent(share)}% of {count:,}")
            for i, (_, count, share) in enumerate(entry.by_length)
            if share is not None
        ]
        for entry in entries
    ]
    x_ticks = [(x_of(i), LENGTH_BANDS[i]) for i in range(min(used), max(used) + 1)]
    titles = "Success against answer length", "characters in the reference solution"
    return Chart(*titles, x_ticks, y_ticks, list(filter(None, series)))


def _scale(low: float, high: float, start: float, stop: float) -> Scale:
    return lambda value: round(start + (value - low) / (high - low) * (stop - start), 1)


def _linear(highest: float) -> tuple[Scale, Ticks]:
    highest = max(highest, 1)
    unit = 10.0 ** math.floor(math.log10(highest / 5))
    step = next(unit * times for times in (1, 2, 5, 10, 20) if 6 * unit * times >= highest)
    count = math.ceil(highest / step)
    place = _scale(0, count * step, BOTTOM, TOP)
    return place, [(place(i * step), f"{i * step:g}") for i in range(count + 1)]


def _logarithmic(values: Sequence[float], unit: str) -> tuple[Scale, Ticks]:
    low, high = math.log10(min(values)) - 0.25, math.log10(max(values)) + 0.25
    place = _scale(low, high, LEFT, RIGHT)
    powers = range(math.floor(low), math.ceil(high), math.ceil((high - low) / 7))
    ticks = [
        (place(power + math.log10(times)), unit + _short(times * 10.0**power))
        for power in powers
        for times in ((1, 2, 5) if high - low < 2.5 else (1,))
        if low <= power + math.log10(times) <= high
    ]
    return lambda value: place(math.log10(value)), ticks


def _short(value: float) -> str:
    size, suffix = next((s for s in ((1e6, "M"), (1e3, "k")) if value >= s[0]), (1, ""))
    return f"{value / size:g}{suffix}"


def _labels(marks: Sequence[Mark]) -> list[Label]:
    """Each name goes beside its mark, if there is room that covers no mark and no other name."""
    taken = [Label(mark.x, mark.y, "..", 0.5) for mark in marks]
    for mark in marks:
        text = cut(mark.entry.name.split(":", 1)[-1].rpartition("/")[2], 30)
        places = (Label(mark.x + dx, mark.y + dy, text, anchor) for dx, dy, anchor in _SIDES)
        free = (place for place in places if _is_free(place, taken))
        taken += [found] if (found := next(free, None)) else []
    return taken[len(marks) :]


def _is_free(new: Label, taken: Sequence[Label]) -> bool:
    is_inside = LEFT < new.left < RIGHT + 10 - new.width and TOP / 2 < new.y < BOTTOM
    return is_inside and not any(
        abs(new.y - old.y) < _LINE - 0.5 and -new.width < new.left - old.left < old.width
        for old in taken
    )
