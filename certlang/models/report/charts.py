"""Where the marks of the page's charts go. The templates draw them as SVG."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from certlang.models.report.comparisons import Comparison
from certlang.models.report.entries import LENGTH_BANDS, Entry
from certlang.models.report.measures import SCORE
from certlang.models.report.statistics import Estimate
from certlang.models.report.tables import dollars, fixed, has_samples, headline, interval, percent

LEFT, RIGHT, TOP, BOTTOM = 44, 468, 14, 256
_LONGEST_LABEL = 40
_ROW, _EDGE = 34, 22  # of a chart of intervals
_LETTER, _LINE = 6.2, 13  # the room that a label takes
_SIDES = [(9, 0, 0.0), (-9, 0, 1), *((0, y, at) for y in (-_LINE, _LINE) for at in (0.5, 0, 1))]

Scale = Callable[[float], float]
Ticks = list[tuple[float, str]]


class Mark(NamedTuple):
    entry: Entry
    x: float
    y: float
    tip: str
    reach: tuple[float, float] | None = None  # the ends of its interval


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


class Intervals(NamedTuple):
    """A row for each entry, with its name above its mark."""

    title: str
    ticks: Ticks
    zero: float
    marks: list[Mark]
    bottom: float


def charts_of(board: Sequence[Entry]) -> list[Chart]:
    """Those that the entries have the figures for. Tracks are not comparable, and share none."""
    score = "Average accuracy" if board[0].benchmark == "olympiad" else "Score"
    charts = [
        _scatter(board, f"{score} against tokens", "mean_output_tokens"),
        _scatter(board, f"{score} against cost", "cost"),
        _samples(board, "pass@k, in %", "passed"),
        _samples(board, "Score of the best of k", "best") if score == "Score" else None,
        _lengths(board),
    ]
    return [chart for chart in charts if chart]


def intervals_of(board: Sequence[Entry], comparisons: Sequence[Comparison]) -> list[Intervals]:
    """On the exam, these are for the figure that one instance cannot swamp."""
    is_exam = board[0].benchmark == "exam"
    measure, name = (SCORE, "Bounded score") if is_exam else (None, "Score")
    name = "Average accuracy" if board[0].benchmark == "olympiad" else name
    rows = [(entry, found) for entry in board if (found := entry.out_of_100(measure))]
    charts = [_intervals(f"{name}, with 95% intervals", rows)] if rows else []
    own = [each for each in comparisons if each.entry in board]
    if shown := [each for each in own if each.measure is (measure or own[0].measure)]:
        title = f"{name} minus that of {_shortened(shown[0].against.name)}, paired"
        charts.append(_intervals(title, [(each.entry, each.difference) for each in shown]))
    return charts


def _ends(found: Estimate) -> list[float]:
    return [end for end in found if end is not None]


def _reach(found: Estimate, place: Scale) -> tuple[float, float] | None:
    ends = _ends(found)[1:]
    return (place(ends[0]), place(ends[1])) if ends else None


def _intervals(title: str, rows: Sequence[tuple[Entry, Estimate]]) -> Intervals:
    ends = [end for _, found in rows for end in _ends(found)]
    x_of, ticks = _linear(max(ends), min(ends), _EDGE, RIGHT - _EDGE / 2)
    marks = []
    for row, (entry, found) in enumerate(rows, 1):
        tip = f"{entry.name}: {fixed(found.value)} {interval(found)}"
        marks.append(Mark(entry, x_of(found.value), _ROW * row, tip, _reach(found, x_of)))
    return Intervals(title, ticks, x_of(0), marks, _ROW * (len(rows) + 0.5))


def _scatter(board: Sequence[Entry], title: str, figure: str) -> Chart | None:
    scores = {e: found for e in board if e.figures[figure] and (found := e.out_of_100())}
    if not scores:
        return None
    is_cost = figure == "cost"
    x_of, x_ticks = _logarithmic([entry.figures[figure] for entry in scores], "$" * is_cost)
    y_of, y_ticks = _linear(max(end for found in scores.values() for end in _ends(found)))
    marks = []
    for entry, found in scores.items():
        value = entry.figures[figure]
        amount = dollars(value) if is_cost else f"{fixed(value, 0)} tokens"
        tip = f"{entry.name}: {headline(entry)} {interval(found)} for {amount}"
        marks.append(Mark(entry, x_of(value), y_of(found.value), tip, _reach(found, y_of)))
    x_title = "total cost" if is_cost else "mean output tokens of a reply"
    return Chart(title, x_title, x_ticks, y_ticks, [[mark] for mark in marks], _labels(marks))


def _samples(board: Sequence[Entry], title: str, figure: str) -> Chart | None:

    def curve_of(entry: Entry) -> dict[int, Estimate]:
        figures = ((each.k, getattr(each, figure)) for each in entry.draws)
        return {k: found.times(100) for k, found in figures if found}

    curves = {entry: curve_of(entry) for entry in filter(has_samples, board)}
    ks = sorted({k for curve in curves.values() for k in curve})
    if not ks:
        return None
    x_of = _scale(math.log2(ks[0]) - 0.3, math.log2(ks[-1]) + 0.3, LEFT, RIGHT)
    ends = [end for curve in curves.values() for found in curve.values() for end in _ends(found)]
    y_of, y_ticks = _linear(max(ends))
    series: list[list[Mark]] = []
    for index, (entry, curve) in enumerate(curves.items()):
        shift = 16 * ((index + 0.5) / len(curves) - 0.5)  # so that the intervals do not overlap
        series.append([])
        for k, found in curve.items():
            tip = f"{entry.name}, k = {k}: {fixed(found.value)} {interval(found)}"
            x, y = x_of(math.log2(k)) + shift, y_of(found.value)
            series[-1].append(Mark(entry, round(x, 1), y, tip, _reach(found, y_of)))
    x_ticks = [(x_of(math.log2(k)), str(k)) for k in ks]
    return Chart(title, "samples, k", x_ticks, y_ticks, list(filter(None, series)))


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


def _linear(
    highest: float, lowest: float = 0, start: float = BOTTOM, stop: float = TOP
) -> tuple[Scale, Ticks]:
    """It always takes in 0."""
    lowest = min(lowest, 0)
    span = max(max(highest, 0) - lowest, 1)
    unit = 10.0 ** math.floor(math.log10(span / 5))
    step = next(unit * times for times in (1, 2, 5, 10, 20) if 6 * unit * times >= span)
    first, last = math.floor(lowest / step), math.ceil((lowest + span) / step - 1e-9)
    place = _scale(first * step, last * step, start, stop)
    return place, [(place(i * step), f"{i * step:g}") for i in range(first, last + 1)]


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


def _shortened(name: str) -> str:
    """Either end of a name may be what tells it from others."""
    half, is_short = _LONGEST_LABEL // 2, len(name) <= _LONGEST_LABEL
    return name if is_short else name[: half - 1] + "\N{HORIZONTAL ELLIPSIS}" + name[-half:]


def _labels(marks: Sequence[Mark]) -> list[Label]:
    """Each name goes beside its mark, if there is room that covers no mark and no other name."""
    taken = [Label(mark.x, mark.y, "..", 0.5) for mark in marks]
    texts = [_shortened(mark.entry.name) for mark in marks]
    for mark, short in zip(marks, texts, strict=True):
        text = short if texts.count(short) == 1 else mark.entry.name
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
