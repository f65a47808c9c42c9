"""The figures of one model in one run, by the rules of its benchmark."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from certlang.exam.scoring import gaps, summary
from certlang.models.report.attempts import Attempt, solution_length
from certlang.models.report.measures import (
    ACCURACY,
    MEASURES,
    RATIO,
    SCORE,
    Measure,
    Values,
    by_family,
    by_instance,
    by_problem,
    clusters_of,
    mean,
    per_instance,
)
from certlang.models.report.privacy import label
from certlang.models.report.statistics import Estimate, best_of, estimate
from certlang.models.results import OUTCOMES
from certlang.models.turns import Row

# From the strictest to the most permissive.
TRACKS = {
    "tool-free": "The model writes its answer out, with no tools.",
    "tool-assisted": "The model may call tools before it answers.",
    "uncapped": "Judged without the exam's formats and size limits: "
    "not comparable with its leaderboard.",
    "certificate": "Certificates count, and they compute, so these scores are not comparable "
    "with the tool-free leaderboard.",
}
LENGTH_BANDS = ("1-9", "10-99", "100-999", "1,000-9,999", "10,000+")  # characters
_EXAM_FIGURES = ("published_hfr", "construction_reference_ratio")


def _total(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return (math.fsum if float in map(type, known) else sum)(known) if known else None


class Band(NamedTuple):
    characters: str
    replies: int
    accuracy: float | None


class Draws(NamedTuple):
    """What is to be expected of the best of k samples."""

    k: int
    passed: Estimate | None
    best: Estimate | None


@dataclass(eq=False)
class Entry:
    """A line of a leaderboard: one model, asked in one way, on one benchmark."""

    attempts: list[Attempt]
    name: str = ""  # the model, and whatever tells it from other entries
    expected_instances: int = 0  # those of its leaderboard
    ks: Sequence[int] = ()  # for pass@k; by default, powers of 2

    @property
    def run(self) -> str:
        return self.attempts[0].run

    @property
    def model(self) -> str:
        return self.attempts[0].model

    @property
    def benchmark(self) -> str:
        return self.attempts[0].benchmark

    @cached_property
    def counted(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.is_counted]

    @cached_property
    def instances(self) -> int:
        return len(by_instance(self.counted))

    @cached_property
    def unasked(self) -> int:
        """The instances that its run had yet to reach when it stopped."""
        return max(attempt.unasked for attempt in self.attempts)

    @property
    def is_complete(self) -> bool:
        is_cut_short = self.unasked and self.benchmark != "exam"  # the exam's instances are known
        return self.instances >= max(self.expected_instances, 1) and not is_cut_short

    @cached_property
    def track(self) -> str:
        """Results of release 0.1.0 may have several, and the most permissive holds."""
        seen = [attempt.row["result"].get("track") for attempt in self.attempts]
        return next((track for track in reversed(TRACKS) if track in seen), "tool-free")

    @cached_property
    def setup(self) -> list[str]:
        """What the model was given beyond the plain statement."""
        first = self.attempts[0].row
        tools = first.get("tools") if isinstance(first.get("tools"), list) else []
        had_feedback = any(attempt.row["result"].get("had_feedback") for attempt in self.attempts)
        aids = [f"{label(tool)} tool" for tool in tools or () if isinstance(tool, str)]
        return aids + ["feedback"] * had_feedback + ["reworded"] * bool(first.get("reworded"))

    def _estimate(self, values: Values, measure: Measure) -> Estimate | None:
        return estimate(clusters_of(values, self.benchmark), measure.top) if values else None

    @cached_property
    def estimates(self) -> dict[Measure, Estimate | None]:
        measures = {*MEASURES[self.benchmark], SCORE, ACCURACY}
        return {each: self._estimate(per_instance(self.counted, each), each) for each in measures}

    def out_of_100(self, measure: Measure | None = None) -> Estimate | None:
        """By default, the benchmark's headline."""
        found = self.estimates[measure or MEASURES[self.benchmark][0]]
        return found and found.times(100)

    @property
    def score(self) -> float | None:
        headline = self.out_of_100()
        return headline.value if headline else None

    @cached_property
    def draws(self) -> list[Draws]:
        """For each k that every instance has the samples for."""
        fewest = min(map(len, by_instance(self.counted).values()), default=0)
        usual = {2**power for power in range(fewest.bit_length())} | {fewest}

        def of_best(measure: Measure, k: int) -> Estimate | None:
            values = per_instance(self.counted, measure, partial(best_of, k=k))
            return self._estimate(values, measure)

        ks = sorted(k for k in set(self.ks) or usual if 1 <= k <= fewest)
        return [Draws(k, of_best(ACCURACY, k), of_best(SCORE, k)) for k in ks]

    @cached_property
    def outcomes(self) -> dict[str, float]:
        """Shares: each instance weighs the same on the exam, and each problem elsewhere."""
        asked = [attempt for attempt in self.attempts if not attempt.is_spare]
        parts = list((by_instance if self.benchmark == "exam" else by_family)(asked).values())
        shares: dict[str, list[float]] = {outcome: [] for outcome in OUTCOMES}
        for part in parts:
            instances = by_instance(part).values()
            for samples in instances:
                for attempt in samples:
                    shares[attempt.outcome].append(1 / (len(instances) * len(samples)))
        return {key: round(math.fsum(each) / (len(parts) or 1), 14) for key, each in shares.items()}

    @cached_property
    def quoted(self) -> dict[str, Estimate | None]:
        """The figures that have intervals, under their names in JSON."""
        if self.benchmark == "exam":
            return {
                "score" if self.is_complete else "subset_score": self.out_of_100(RATIO),
                "bounded_score": self.out_of_100(SCORE),
                "valid_fraction": self.estimates[ACCURACY],
            }
        # With several samples: the chance that one drawn for each variation is right for all.
        robust = [[math.prod(each)] for each in by_problem(per_instance(self.counted, ACCURACY))]
        return {
            **({"score": self.out_of_100(SCORE)} if self.benchmark == "other" else {}),
            "average_accuracy": self.estimates[ACCURACY],
            "robust_accuracy": estimate(robust, 1) if robust else None,
        }

    @cached_property
    def figures(self) -> Row:
        attempts = self.attempts
        answered = [attempt for attempt in attempts if not attempt.has_failed]
        return {
            "replies": len(attempts),
            "complete": self.is_complete,
            "instances": self.instances,
            "expected_instances": self.expected_instances,
            "problems": len(by_family(self.counted)),
            **{key: found and found.value for key, found in self.quoted.items()},
            **(self._exam_figures() if self.benchmark == "exam" else {}),
            "input_tokens": _total(a.input_tokens for a in attempts),
            "output_tokens": _total(a.output_tokens for a in attempts),
            "mean_output_tokens": mean(a.output_tokens for a in answered),
            "mean_output_tokens_correct": mean(a.output_tokens for a in answered if a.is_correct),
            "mean_output_tokens_wrong": mean(a.output_tokens for a in answered if not a.is_correct),
            "cost": _total(a.cost for a in attempts),
            "replies_without_cost": sum(a.cost is None for a in answered),
            "unpriced_tokens": _total(a.unpriced_tokens for a in attempts) or 0,
        }

    def _exam_figures(self) -> Row:
        instances = sorted(by_instance(self.counted).items())
        samples = [[attempt.exam_row for attempt in each] for _, each in instances]
        means = [
            rows[0] | {key: mean(row[key] for row in rows) for key in ("ratio", "valid")}
            for rows in samples
        ]
        headline, closed = summary(means), list(map(gaps, samples))
        return {
            **{key: headline[key] for key in _EXAM_FIGURES},
            **{key: mean(g[key] for g in closed) for key in gaps([]) if key != "past_proven_bound"},
            "past_proven_bound": sorted({name for g in closed for name in g["past_proven_bound"]}),
            "published_breakthroughs": [
                rows[0]["call_id"]
                for rows in samples
                if any(row["published_breakthrough"] for row in rows)
            ],
        }

    @cached_property
    def by_length(self) -> list[Band]:
        """Success against the length of the reference solution, over all variations."""
        bands: list[list[Attempt]] = [[] for _ in LENGTH_BANDS]
        for attempt in self.attempts if self.benchmark != "exam" else ():
            if not attempt.has_failed and (length := solution_length(attempt.problem)):
                bands[min(len(str(length)), len(bands)) - 1].append(attempt)
        return [
            Band(name, len(band), mean(attempt.is_correct for attempt in band))
            for name, band in zip(LENGTH_BANDS, bands, strict=True)
        ]
