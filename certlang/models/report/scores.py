"""The figures of each model in each run, by the rules of its benchmark."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar

from certlang.exam.scoring import gaps, summary
from certlang.models.report.attempts import BENCHMARKS, Attempt, solution_length
from certlang.models.report.privacy import label
from certlang.models.results import OUTCOMES
from certlang.models.stored import Row

# From the strictest to the most permissive.
TRACKS = {
    "tool-free": "The model writes its answer out, with no tools.",
    "tool-assisted": "The model may call tools before it answers.",
    "uncapped": "Judged without the exam's formats and size limits: "
    "not comparable with its leaderboard.",
    "certificate": "The language computes, so these scores are not comparable "
    "with the tool-free leaderboard.",
}
LENGTH_BANDS = ("1-9", "10-99", "100-999", "1,000-9,999", "10,000+")  # characters
_EXAM_FIGURES = ("complete", "expected_instances", "published_hfr", "construction_reference_ratio")

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def mean(values: Iterable[float | None]) -> float | None:
    """Of those that are known."""
    known = [value for value in values if value is not None]
    return math.fsum(known) / len(known) if known else None


def _total(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) if known else None


def by_instance(attempts: Iterable[Attempt]) -> dict[str, list[Attempt]]:
    return grouped(attempts, attrgetter("problem"))


def by_family(attempts: Iterable[Attempt]) -> dict[str, list[Attempt]]:
    return grouped(attempts, attrgetter("family"))


def _over_instances(attempts: Iterable[Attempt], value: Callable[[Attempt], float]) -> float:
    """Each instance weighs the same, however many samples it has."""
    return mean(mean(map(value, samples)) for samples in by_instance(attempts).values()) or 0


def merit(attempts: Iterable[Attempt]) -> float | None:
    """Out of 100: the mean ratio on the exam, and the share correct elsewhere."""
    counted = [attempt for attempt in attempts if attempt.is_counted]
    return 100 * _over_instances(counted, lambda a: a.ratio or a.is_correct) if counted else None


class Band(NamedTuple):
    characters: str
    replies: int
    accuracy: float | None


@dataclass(eq=False)
class Entry:
    """A line of a leaderboard: one model, asked in one way, on one benchmark."""

    attempts: list[Attempt]
    run: str
    model: str
    benchmark: str
    name: str = ""  # the model, and whatever tells it from other entries

    @cached_property
    def counted(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.is_counted]

    @cached_property
    def track(self) -> str:
        """A reply with no answer does not show its track, and one certificate is enough."""
        results = [attempt.row["result"] for attempt in self.attempts]
        seen = [r.get("track") for r in [r for r in results if r.get("style")] or results]
        return next((track for track in reversed(TRACKS) if track in seen), "tool-free")

    @cached_property
    def setup(self) -> list[str]:
        """What the model was given beyond the plain statement."""
        first = self.attempts[0].row
        tools = first.get("tools") if isinstance(first.get("tools"), list) else []
        had_feedback = any(attempt.row["result"].get("had_feedback") for attempt in self.attempts)
        aids = [f"{label(tool)} tool" for tool in tools or () if isinstance(tool, str)]
        return aids + ["feedback"] * had_feedback + ["reworded"] * bool(first.get("reworded"))

    @property
    def score(self) -> float | None:
        """The headline figure, out of 100."""
        if self.benchmark == "exam":
            return self.figures.get("score", self.figures.get("subset_score"))
        accuracy = self.figures["average_accuracy"]
        return accuracy and 100 * accuracy

    @cached_property
    def outcomes(self) -> dict[str, float]:
        """Shares: each instance weighs the same on the exam, and each problem elsewhere."""
        is_exam = self.benchmark == "exam"
        parts = list((by_instance(self.attempts) if is_exam else by_family(self.counted)).values())
        shares = dict.fromkeys(OUTCOMES, 0.0)
        for part in parts:
            instances = by_instance(part).values()
            for samples in instances:
                for attempt in samples:
                    shares[attempt.outcome] += 1 / (len(instances) * len(samples))
        return {outcome: round(share / (len(parts) or 1), 14) for outcome, share in shares.items()}

    @cached_property
    def figures(self) -> Row:
        attempts = self.attempts
        wrong = (a for a in attempts if not a.is_correct and a.outcome != "no-reply")
        return {
            "replies": len(attempts),
            "instances": len(by_instance(self.counted)),
            **(self._exam_figures() if self.benchmark == "exam" else self._accuracies()),
            "input_tokens": _total(a.input_tokens for a in attempts),
            "output_tokens": _total(a.output_tokens for a in attempts),
            "mean_output_tokens": mean(a.output_tokens for a in attempts),
            "mean_output_tokens_correct": mean(a.output_tokens for a in attempts if a.is_correct),
            "mean_output_tokens_wrong": mean(a.output_tokens for a in wrong),
            "cost": _total(a.cost for a in attempts),
            "replies_without_cost": sum(
                a.cost is None and a.outcome != "no-reply" for a in attempts
            ),
        }

    def _exam_figures(self) -> Row:
        samples = [[a.exam_row for a in each] for each in by_instance(self.counted).values()]
        means = [
            rows[0] | {key: mean(row[key] for row in rows) for key in ("ratio", "valid")}
            for rows in samples
        ]
        headline, closed = summary(means), list(map(gaps, samples))
        score_key = "score" if headline["complete"] else "subset_score"
        return {
            **{key: headline[key] for key in (score_key, "valid_fraction", *_EXAM_FIGURES)},
            **{key: mean(g[key] for g in closed) for key in gaps([]) if key != "past_proven_bound"},
            "past_proven_bound": sorted({name for g in closed for name in g["past_proven_bound"]}),
            "published_breakthroughs": [
                rows[0]["call_id"]
                for rows in samples
                if any(row["published_breakthrough"] for row in rows)
            ],
        }

    def _accuracies(self) -> Row:
        shares = [
            [mean(a.is_correct for a in samples) or 0 for samples in by_instance(each).values()]
            for each in by_family(self.counted).values()
        ]
        return {
            "problems": len(shares),
            "average_accuracy": mean(map(mean, shares)),
            # With several samples: the chance that one drawn for each variation is right for all.
            "robust_accuracy": mean(map(math.prod, shares)),
        }

    @cached_property
    def by_length(self) -> list[Band]:
        """Success against the length of the reference solution, over all variations."""
        bands: list[list[Attempt]] = [[] for _ in LENGTH_BANDS]
        for attempt in self.attempts if self.benchmark != "exam" else ():
            if length := solution_length(attempt.problem):
                bands[min(len(str(length)), len(bands)) - 1].append(attempt)
        return [
            Band(name, len(band), mean(attempt.is_correct for attempt in band))
            for name, band in zip(LENGTH_BANDS, bands, strict=True)
        ]


def entries_of(attempts: Iterable[Attempt], variations: int) -> list[Entry]:
    """By benchmark, then by track, and then the best first."""

    def asked(attempt: Attempt) -> tuple[str, str, str, str]:
        row = attempt.row
        how = row.get("style") or None, row.get("tools") or None, bool(row.get("reworded"))
        return attempt.run, attempt.model, attempt.benchmark, repr(how)

    entries = [Entry(group, *key[:3]) for key, group in grouped(attempts, asked).items()]
    for entry in entries:
        _choose_counted(entry, variations)
    for namesakes in grouped(entries, attrgetter("benchmark", "model")).values():
        _name(namesakes)
    return sorted(entries, key=_place)


def _choose_counted(entry: Entry, variations: int) -> None:
    """The exam leaves out failed requests. MathConstruct counts them, but caps the variations."""
    for attempts in by_family(entry.attempts).values():
        for index, samples in enumerate(by_instance(attempts).values()):
            for attempt in samples:
                number = attempt.row.get("variation", index)  # null for a ladder or a named problem
                if entry.benchmark == "exam":
                    attempt.is_counted = attempt.outcome != "no-reply"
                elif entry.benchmark == "olympiad" and isinstance(number, int):
                    attempt.is_counted = number < variations


def _name(namesakes: Sequence[Entry]) -> None:
    details = [
        (e.run, label(e.attempts[0].row.get("style") or e.track), ", ".join(e.setup))
        for e in namesakes
    ]
    telling = next((i for i in range(3) if len({d[i] for d in details}) == len(details)), None)
    for entry, detail in zip(namesakes, details, strict=True):
        added = ", ".join(filter(None, detail if telling is None else [detail[telling]]))
        entry.name = f"{entry.model} ({added})" if added and len(namesakes) > 1 else entry.model


def _place(entry: Entry) -> tuple[int, int, bool, float, str]:
    benchmark, track = list(BENCHMARKS).index(entry.benchmark), list(TRACKS).index(entry.track)
    is_partial = not entry.figures.get("complete", True)
    return benchmark, track, is_partial, -(entry.score or 0), entry.name
