"""The tables of a report, as cells of text that the terminal, LaTeX and the page all share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from certlang.models.report.attempts import BENCHMARKS, olympiad_ids
from certlang.models.report.boards import boards_of
from certlang.models.report.comparisons import Comparison
from certlang.models.report.entries import LENGTH_BANDS, TRACKS, Band, Entry
from certlang.models.report.measures import SCORE, by_family, merit
from certlang.models.report.privacy import label
from certlang.models.report.statistics import Estimate
from certlang.models.results import OUTCOMES
from certlang.values.text import counted, cut

UNKNOWN = "-"
INTERVAL = "95% CI"
LONGEST_NAME = 70

Cell = Callable[[Entry], str]
Columns = list[tuple[str, Cell]]


class Table(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    notes: Sequence[str] = ()
    entries: Sequence[Entry] = ()  # of the rows


def fixed(value: float | None, places: int = 1) -> str:
    if value is None:
        return UNKNOWN
    return f"{value:z,.{places}f}" if value < 1e12 else f"{value:.2e}"


def percent(share: float | None) -> str:
    return fixed(share and 100 * share)


def dollars(cost: float | None) -> str:
    return UNKNOWN if cost is None else "$" + fixed(cost, 4 if 0 < cost < 0.1 else 2)


def interval(found: Estimate | None) -> str:
    if found is None or found.low is None:
        return UNKNOWN
    return f"[{fixed(found.low)}, {fixed(found.high)}]"


def _with_interval(share: Estimate | None) -> list[str]:
    found = share and share.times(100)
    return [fixed(found.value if found else None), interval(found)]


def _figure(key: str, shown: Callable[[float | None], str]) -> Cell:
    return lambda entry: shown(entry.figures[key])


def _whole(key: str) -> Cell:
    return _figure(key, lambda value: fixed(value, 0))


def _lacks_costs(entry: Entry) -> bool:
    figures = entry.figures
    is_short = figures["replies_without_cost"] or figures["unpriced_tokens"]
    return bool(figures["cost"] is not None and is_short)


def _cost(entry: Entry) -> str:
    return dollars(entry.figures["cost"]) + "+" * _lacks_costs(entry)


def _instances(entry: Entry) -> str:
    is_short = entry.benchmark == "exam" or entry.instances < entry.expected_instances
    return f"{entry.instances:,}" + f"/{entry.expected_instances:,}" * is_short


def headline(entry: Entry) -> str:
    return fixed(entry.score) + "*" * (not entry.is_complete)


def _score_columns(entries: Sequence[Entry]) -> Columns:
    benchmark = entries[0].benchmark
    columns: Columns = [
        ("Average %" if benchmark == "olympiad" else "Score", headline),
        (INTERVAL, lambda entry: interval(entry.out_of_100())),
    ]
    if benchmark == "exam":
        columns += [
            ("Bounded", _figure("bounded_score", fixed)),
            (INTERVAL, lambda entry: interval(entry.out_of_100(SCORE))),
            ("Valid %", _figure("valid_fraction", percent)),
            ("Gap closed %", _figure("gap_closed", percent)),
        ]
    elif benchmark == "olympiad":
        columns += [("Robust %", _figure("robust_accuracy", percent))]
    else:
        columns += [("Valid %", _figure("average_accuracy", percent))]
    columns += [] if benchmark == "exam" else [("Problems", _whole("problems"))]
    used = [("Tokens", _whole("mean_output_tokens")), ("Cost", _cost)]
    return [*columns, ("Instances", _instances), *used]


def _outcome_columns(entries: Sequence[Entry]) -> Columns:
    def share(outcome: str) -> Cell:
        return lambda entry: percent(entry.outcomes[outcome])

    seen = (outcome for outcome in OUTCOMES if any(entry.outcomes[outcome] for entry in entries))
    return [(OUTCOMES[outcome].capitalize(), share(outcome)) for outcome in seen]


def _token_columns(entries: Sequence[Entry]) -> Columns:
    return [
        ("Replies", _whole("replies")),
        ("Input", _whole("input_tokens")),
        ("Output", _whole("output_tokens")),
        ("Mean if correct", _whole("mean_output_tokens_correct")),
        ("Mean if wrong", _whole("mean_output_tokens_wrong")),
        ("Cost", _cost),
    ]


def _length_columns(entries: Sequence[Entry]) -> Columns:
    def shown(band: Band) -> str:
        return f"{percent(band.accuracy)} ({band.replies:,})" if band.replies else UNKNOWN

    def column(index: int) -> Cell:
        return lambda entry: shown(entry.by_length[index])

    return [
        (name, column(index))
        for index, name in enumerate(LENGTH_BANDS)
        if any(entry.by_length[index].replies for entry in entries)
    ]


_BY_ENTRY = {
    "scores": ("", _score_columns),
    "outcomes": ("outcomes, in %", _outcome_columns),
    "tokens": ("tokens and cost", _token_columns),
    "lengths": ("% correct (of replies), by characters in the reference solution", _length_columns),
}
KINDS = ("scores", "samples", "comparisons", "outcomes", "tokens", "lengths", "problems")


def table_of(kind: str, board: Sequence[Entry], comparisons: Sequence[Comparison] = ()) -> Table:
    """For entries of one benchmark and track. It has no rows if they have nothing to show."""
    title = BENCHMARKS[board[0].benchmark]
    if kind == "problems":
        return _problems(title, board)
    if kind == "samples":
        return _samples(title, board)
    if kind == "comparisons":
        return _comparisons(title, [each for each in comparisons if each.entry in board])
    subject, columns_for = _BY_ENTRY[kind]
    columns = columns_for(board)
    rows = [[entry.name, *(cell(entry) for _, cell in columns)] for entry in board if columns]
    notes = list(_notes(board)) if kind == "scores" else []
    headings = ["Model", *(heading for heading, _ in columns)]
    return Table(f"{title}, {subject}".removesuffix(", "), headings, rows, notes, board)


def _problems(title: str, entries: Sequence[Entry]) -> Table:
    families = [by_family(entry.attempts) for entry in entries]
    rows = [
        [label(name), *(fixed(merit(each.get(name, ()))) for each in families)]
        for name in sorted({name for each in families for name in each})
    ]
    return Table(f"{title}, by problem", ["Problem", *(entry.name for entry in entries)], rows)


def has_samples(entry: Entry) -> bool:
    return bool(entry.ks) or len(entry.draws) > 1


def _samples(title: str, entries: Sequence[Entry]) -> Table:
    shown = list(filter(has_samples, entries))
    pairs = [(entry, draws) for entry in shown for draws in entry.draws]
    rows = [
        [entry.name, f"{k:,}", *_with_interval(passed), *_with_interval(best)]
        for entry, (k, passed, best) in pairs
    ]
    notes = [
        f"{cut(entry.name, LONGEST_NAME)} has too few samples of some instance for k = {min(lost)}."
        for entry in shown
        if (lost := set(entry.ks) - {draws.k for draws in entry.draws})
    ]
    headings = ["Model", "k", "pass@k %", INTERVAL, "Best of k", INTERVAL]
    return Table(f"{title}, the best of k samples", headings, rows, notes, [e for e, _ in pairs])


def _comparisons(title: str, comparisons: Sequence[Comparison]) -> Table:
    rows = [
        [
            *(each.entry.name, each.against.name, each.figure),
            *(fixed(each.difference.value), interval(each.difference)),
            UNKNOWN if each.p is None else f"{each.p:.2g}",
            *(f"{count:,}" for count in (each.wins, each.ties, each.losses)),
        ]
        for each in comparisons
    ]
    headings = ["Model", "Against", "Figure", "Difference", INTERVAL, "p", "Wins", "Ties", "Losses"]
    is_unfair = any(each.entry.track != each.against.track for each in comparisons)
    notes = ["The two are on different tracks."] * is_unfair
    entries = [each.entry for each in comparisons]
    return Table(f"{title}, paired by instance", headings, rows, notes, entries)


def _notes(entries: Sequence[Entry]) -> Iterator[str]:
    if not all(entry.is_complete for entry in entries):
        yield "* Over the instances that were answered: not comparable with a full score."
    if any(map(_lacks_costs, entries)):
        yield "+ The cost of some replies, or of their cached tokens, is not known."
    problems = {attempt.family for entry in entries for attempt in entry.counted}
    if entries[0].benchmark == "olympiad" and len(problems) < len(olympiad_ids()):
        yield f"Only {len(problems)} of the benchmark's {len(olympiad_ids())} problems."
    if entries[0].track == "certificate" and any(map(_has_no_style, entries)):
        yield "Where rows have no `style`, any style counts. --style says what was asked."
    for entry in entries:
        yield from (f"{cut(entry.name, LONGEST_NAME)}{note}." for note in _notes_on(entry))


def _has_no_style(entry: Entry) -> bool:
    return not entry.attempts[0].row.get("style")


def _notes_on(entry: Entry) -> Iterator[str]:
    if entry.unasked:
        yield f": its run stopped with {counted(entry.unasked, 'instance')} still to ask"
    if failed := sum(attempt.has_failed and not attempt.is_spare for attempt in entry.attempts):
        yield f": {counted(failed, 'failed request')} left out"
    if spare := sum(attempt.is_spare for attempt in entry.attempts):
        yield f": {counted(spare, 'reply', 'replies')} to further instances left out"
    if unknown := sum(attempt.score is None for attempt in entry.counted):
        yield f": no score for {counted(unknown, 'reply', 'replies')}; give the family files"
    if beaten := entry.figures.get("published_breakthroughs"):
        yield f" beats the published reference on {', '.join(beaten)}"
    if passed := entry.figures.get("past_proven_bound"):
        yield f" is past a proven bound on {', '.join(passed)}: look into it"


def tables_of(
    kinds: Sequence[str], entries: Sequence[Entry], comparisons: Sequence[Comparison]
) -> Iterator[Table]:
    """No table mixes tracks."""
    for board in boards_of(entries):
        track = board[0].track
        for kind in kinds:
            table = table_of(kind, board, comparisons)
            notes = list(table.notes)
            if kind == "scores":
                notes += [TRACKS[track]] * (not track.startswith("tool-"))
                notes += [f"{e.name}: {', '.join(e.setup)}." for e in board if e.setup]
            if table.rows or notes:
                yield table._replace(title=f"{table.title} [{track} track]", notes=notes)
