"""The tables of a report, as cells of text that the terminal, LaTeX and the page all share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from certlang.families.declared.statement import escaped
from certlang.models.report.attempts import BENCHMARKS
from certlang.models.report.privacy import label
from certlang.models.report.scores import (
    LENGTH_BANDS,
    TRACKS,
    Band,
    Entry,
    by_family,
    grouped,
    merit,
)
from certlang.models.results import OUTCOMES
from certlang.render import cells
from certlang.values.text import counted, cut

UNKNOWN = "-"
_LONGEST_NAME = 70

Columns = dict[str, Callable[[Entry], str]]


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    notes: Sequence[str] = ()


def fixed(value: float | None, places: int = 1) -> str:
    if value is None:
        return UNKNOWN
    return f"{value:,.{places}f}" if value < 1e12 else f"{value:.2e}"


def percent(share: float | None) -> str:
    return fixed(share and 100 * share)


def dollars(cost: float | None) -> str:
    return UNKNOWN if cost is None else "$" + fixed(cost, 4 if 0 < cost < 0.1 else 2)


def _figure(key: str, shown: Callable[[float | None], str]) -> Callable[[Entry], str]:
    return lambda entry: shown(entry.figures[key])


def _whole(key: str) -> Callable[[Entry], str]:
    return _figure(key, lambda value: fixed(value, 0))


def _cost(entry: Entry) -> str:
    cost = entry.figures["cost"]
    return dollars(cost) + "+" * bool(cost is not None and entry.figures["replies_without_cost"])


def headline(entry: Entry) -> str:
    return fixed(entry.score) + "*" * ("subset_score" in entry.figures)


def _score_columns(entries: Sequence[Entry]) -> Columns:
    if entries[0].benchmark == "exam":
        columns = {
            "Score": headline,
            "Valid %": _figure("valid_fraction", percent),
            "Gap closed %": _figure("gap_closed", percent),
            "Instances": lambda e: f"{e.figures['instances']}/{e.figures['expected_instances']}",
        }
    else:
        columns = {
            "Average %": headline,
            "Robust %": _figure("robust_accuracy", percent),
            "Problems": _whole("problems"),
            "Instances": _whole("instances"),
        }
    return columns | {"Tokens": _whole("mean_output_tokens"), "Cost": _cost}


def _outcome_columns(entries: Sequence[Entry]) -> Columns:
    def share(outcome: str) -> Callable[[Entry], str]:
        return lambda entry: percent(entry.outcomes[outcome])

    seen = (outcome for outcome in OUTCOMES if any(entry.outcomes[outcome] for entry in entries))
    return {OUTCOMES[outcome].capitalize(): share(outcome) for outcome in seen}


def _token_columns(entries: Sequence[Entry]) -> Columns:
    return {
        "Replies": _whole("replies"),
        "Input": _whole("input_tokens"),
        "Output": _whole("output_tokens"),
        "Mean if correct": _whole("mean_output_tokens_correct"),
        "Mean if wrong": _whole("mean_output_tokens_wrong"),
        "Cost": _cost,
    }


def _length_columns(entries: Sequence[Entry]) -> Columns:
    def shown(band: Band) -> str:
        return f"{percent(band.accuracy)} ({band.replies:,})" if band.replies else UNKNOWN

    def column(index: int) -> Callable[[Entry], str]:
        return lambda entry: shown(entry.by_length[index])

    return {
        name: column(index)
        for index, name in enumerate(LENGTH_BANDS)
        if any(entry.by_length[index].replies for entry in entries)
    }


_BY_ENTRY = {
    "scores": ("", _score_columns),
    "outcomes": ("outcomes, in %", _outcome_columns),
    "tokens": ("tokens and cost", _token_columns),
    "lengths": ("% correct (of replies), by characters in the reference solution", _length_columns),
}
KINDS = (*_BY_ENTRY, "problems")


def table_of(kind: str, entries: Sequence[Entry]) -> Table:
    """For entries of one benchmark. Those of "scores" are of one track too."""
    title = BENCHMARKS[entries[0].benchmark]
    if kind == "problems":
        return _problems(title, entries)
    subject, columns_for = _BY_ENTRY[kind]
    columns = columns_for(entries)
    rows = [[entry.name, *(cell(entry) for cell in columns.values())] for entry in entries]
    notes = list(_notes(entries)) if kind == "scores" else []
    return Table(f"{title}, {subject}".removesuffix(", "), ["Model", *columns], rows, notes)


def _problems(title: str, entries: Sequence[Entry]) -> Table:
    families = [by_family(entry.attempts) for entry in entries]
    rows = [
        [label(name), *(fixed(merit(each.get(name, ()))) for each in families)]
        for name in sorted({name for each in families for name in each})
    ]
    return Table(f"{title}, by problem", ["Problem", *(entry.name for entry in entries)], rows)


def _notes(entries: Sequence[Entry]) -> Iterator[str]:
    if any("subset_score" in entry.figures for entry in entries):
        yield "* Over the instances that were answered: not comparable with a full score."
    if any(_cost(entry).endswith("+") for entry in entries):
        yield "+ The cost of some replies is not known."
    for entry in entries:
        name, spare = cut(entry.name, _LONGEST_NAME), len(entry.attempts) - len(entry.counted)
        if spare and entry.benchmark == "exam":
            yield f"{name}: {counted(spare, 'failed request')} left out."
        elif spare:
            yield f"{name}: {counted(spare, 'reply', 'replies')} to further variations left out."
        if beaten := entry.figures.get("published_breakthroughs"):
            yield f"{name} beats the published reference on {', '.join(beaten)}."
        if passed := entry.figures.get("past_proven_bound"):
            yield f"{name} is past a proven bound on {', '.join(passed)}: look into it."


def tables_of(kinds: Sequence[str], entries: Sequence[Entry]) -> Iterator[Table]:
    """No table mixes tracks."""
    for (_, track), board in grouped(entries, attrgetter("benchmark", "track")).items():
        for kind in kinds:
            table = table_of(kind, board)
            notes = list(table.notes)
            if kind == "scores":
                notes += [TRACKS[track]] * (not track.startswith("tool-"))
                notes += [f"{e.name}: {', '.join(e.setup)}." for e in board if e.setup]
            if len(table.headings) > 1:
                yield table._replace(title=f"{table.title} [{track} track]", notes=notes)


def as_text(table: Table) -> str:
    grid = [[cut(cell, _LONGEST_NAME) for cell in row] for row in (table.headings, *table.rows)]
    widths = [max(map(cells, column)) for column in zip(*grid, strict=True)]
    lines = [table.title]
    for name, *figures in grid:
        padded = (
            " " * (w - cells(cell)) + cell for cell, w in zip(figures, widths[1:], strict=True)
        )
        lines.append("  ".join([name + " " * (widths[0] - cells(name)), *padded]))
    return "\n".join([*lines, *(cut(note, 2000) for note in table.notes)]) + "\n"


def as_latex(table: Table) -> str:
    """The body of a `tabular`, with the title, headings and notes as comments."""
    lines = [f"% {table.title}", f"% {' & '.join(table.headings)}"]
    for row in table.rows:
        # After the \\ of the row before, LaTeX would take a leading [ or * as an argument.
        guard = "{}" if row[0].lstrip().startswith(("[", "*")) else ""
        text = re.sub("-(?=-)", "-{}", " & ".join(map(escaped, row)))  # or -- would be a dash
        lines.append(rf"{guard}{text} \\")
    return "\n".join([*lines, *(f"% {note}" for note in table.notes)]) + "\n"
