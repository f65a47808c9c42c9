"""Sorts attempts into entries, and sees that those on one leaderboard face the same instances."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from certlang.exam.suite import instances
from certlang.models.report.attempts import BENCHMARKS, Attempt, order_of, standard_variations
from certlang.models.report.entries import TRACKS, Entry
from certlang.models.report.measures import by_family, by_instance, grouped
from certlang.models.report.privacy import label


class Rules(NamedTuple):
    variations: int = 4  # of a problem of the olympiad
    common: bool = False  # count only the instances that a whole leaderboard has answered
    ks: Sequence[int] = ()


def boards_of(entries: Iterable[Entry]) -> list[list[Entry]]:
    return list(grouped(entries, attrgetter("benchmark", "track")).values())


def entries_of(attempts: Sequence[Attempt], rules: Rules) -> list[Entry]:
    """By benchmark, then by track, then those with the most instances, and then the best first."""
    _cap_variations([each for each in attempts if each.benchmark == "olympiad"], rules.variations)
    entries = [Entry(group, ks=rules.ks) for group in grouped(attempts, _how_asked).values()]
    for board in boards_of(entries):
        if rules.common:
            _keep_common(board)
        asked = {each.problem for entry in board for each in entry.attempts if not each.is_spare}
        for entry in board:
            entry.expected_instances = len(instances() if entry.benchmark == "exam" else asked)
    for namesakes in grouped(entries, attrgetter("benchmark", "model")).values():
        _name(namesakes)
    return sorted(entries, key=_place)


def _how_asked(attempt: Attempt) -> tuple[object, ...]:
    row, result = attempt.row, attempt.row["result"]
    # Release 0.1.0, whose results have no score, took the track from the reply.
    track = result.get("track") if "score" in result else None
    how = row.get("style") or None, row.get("tools") or None, bool(row.get("reworded")), track
    return attempt.identity, attempt.benchmark, repr(how)


def _cap_variations(attempts: Sequence[Attempt], most: int) -> None:
    """A row's `variation` is its number, or null for a ladder or a problem that was named."""
    for family, rivals in by_family(attempts).items():
        unnumbered = [attempt for attempt in rivals if "variation" not in attempt.row]
        chosen = _chosen(family, unnumbered, most)
        for attempt in rivals:
            if "variation" not in attempt.row:
                attempt.is_spare = attempt.problem not in chosen
            elif isinstance(attempt.row["variation"], int):
                attempt.is_spare = attempt.row["variation"] >= most


def _chosen(family: str, attempts: Sequence[Attempt], most: int) -> set[str]:
    """The same for every model, whatever the order of the rows."""
    askers = {name: len({a.identity for a in each}) for name, each in by_instance(attempts).items()}
    if len(askers) <= most:
        return set(askers)
    standard = standard_variations(family, most)
    ranked = sorted(askers, key=lambda name: (name not in standard, -askers[name], order_of(name)))
    return set(ranked[:most])


def _keep_common(board: Sequence[Entry]) -> None:
    answered = ({each.problem for each in entry.attempts if each.is_counted} for entry in board)
    common = set.intersection(*answered)
    for entry in board:
        for attempt in entry.attempts:
            attempt.is_spare |= attempt.problem not in common
            attempt.unasked = 0


def _name(namesakes: Sequence[Entry]) -> None:
    details = [
        (e.run, label(e.attempts[0].row.get("style") or e.track), ", ".join(e.setup))
        for e in namesakes
    ]
    telling = next((i for i in range(3) if len({d[i] for d in details}) == len(details)), None)
    taken: Counter[str] = Counter()
    for entry, detail in zip(namesakes, details, strict=True):
        added = ", ".join(filter(None, detail if telling is None else [detail[telling]]))
        name = f"{entry.model} ({added})" if added and len(namesakes) > 1 else entry.model
        taken[name] += 1  # names that differ only in a hidden key read the same
        entry.name = name if taken[name] == 1 else f"{name} {taken[name]}"


def _place(entry: Entry) -> tuple[object, ...]:
    benchmark, track = list(BENCHMARKS).index(entry.benchmark), list(TRACKS).index(entry.track)
    coverage = not entry.is_complete, -entry.instances
    return benchmark, track, coverage, -(entry.score or 0), entry.name
