"""Two entries side by side, instance by instance, on the instances that both have answered."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from certlang.models.report.boards import boards_of
from certlang.models.report.entries import Entry
from certlang.models.report.measures import (
    MEASURES,
    SCORE,
    Measure,
    clusters_of,
    grouped,
    per_instance,
)
from certlang.models.report.statistics import Estimate, difference
from certlang.runtime.errors import Malformed
from certlang.values.text import cut


class Comparison(NamedTuple):
    entry: Entry
    against: Entry
    measure: Measure
    difference: Estimate  # out of 100
    p: float | None
    wins: int
    ties: int
    losses: int

    @property
    def figure(self) -> str:
        """As the table of scores names it."""
        is_bounded = self.measure is SCORE and self.entry.benchmark == "exam"
        return "bounded" if is_bounded else self.measure.name

    @property
    def instances(self) -> int:
        return self.wins + self.ties + self.losses


def compare(entry: Entry, against: Entry) -> Iterator[Comparison]:
    for measure in MEASURES[entry.benchmark]:
        own, other = (per_instance(each.counted, measure) for each in (entry, against))
        leads = {
            key: 0.0 if math.isclose(own[key], other[key], rel_tol=1e-14) else own[key] - other[key]
            for key in own.keys() & other.keys()
        }
        if leads:
            found, p = difference(clusters_of(leads, entry.benchmark), measure.top)
            wins, losses = sum(x > 0 for x in leads.values()), sum(x < 0 for x in leads.values())
            tally = wins, len(leads) - wins - losses, losses
            yield Comparison(entry, against, measure, found.times(100), p, *tally)


def against_leaders(entries: Sequence[Entry]) -> list[Comparison]:
    pairs = ((entry, leader) for leader, *others in boards_of(entries) for entry in others)
    return [comparison for pair in pairs for comparison in compare(*pair)]


def between(entries: Sequence[Entry], names: Sequence[str]) -> list[Comparison]:
    """On each benchmark that has both. A name is that of an entry, a model or a run."""
    found: list[Comparison] = []
    for rivals in grouped(entries, attrgetter("benchmark")).values():
        entry, against = (_named(rivals, name) for name in names)
        found += compare(entry, against) if entry and against else ()
    if not found:
        message = f"no instance has been answered by both {cut(names[0])} and {cut(names[1])}"
        raise Malformed("no-comparison", message, _listing(entries))
    return found


def _named(entries: Sequence[Entry], name: str) -> Entry | None:
    for kind in ("name", "model", "run"):
        if matches := [entry for entry in entries if getattr(entry, kind) == name]:
            if len(matches) > 1:
                raise Malformed("no-comparison", f"{cut(name)} is ambiguous", _listing(matches))
            return matches[0]
    return None


def _listing(entries: Sequence[Entry]) -> str:
    return cut("the entries are " + "; ".join(dict.fromkeys(entry.name for entry in entries)), 600)
