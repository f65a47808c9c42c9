"""Fresh problems for training, from all the suites, and none from a benchmark.

The families take turns, and each draws from a random stream of its own. So a seed fixes one
endless sequence, of which a smaller count is the start.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from certlang.exam import practice
from certlang.exam.suite import instance_of
from certlang.families import declared, make_problem
from certlang.families.declared import parameters
from certlang.families.declared.selection import matcher, select
from certlang.isolation import job_of
from certlang.models.card import example_for
from certlang.models.cases import TEST_VARIATIONS, named_case
from certlang.models.dataset import as_float, dataset_row, loadable
from certlang.models.replies.locate import STYLES
from certlang.models.scoring import published_reference
from certlang.models.terms import Terms
from certlang.problems.family import Family
from certlang.records.construct import construction
from certlang.runtime.budget import DEFAULT_MEMORY, DEFAULT_SECONDS, Budget
from certlang.runtime.errors import FamilyFault, Malformed, Stop
from certlang.runtime.pool import Lost, shared
from certlang.values.text import number_text

DIFFICULTIES = ("easy", "medium", "hard")
_MOST_MISSES = 100  # draws in a row that give nothing new, after which a family is used up
_MOST_FAILURES = 10  # likewise, instances in a row that have no reference
_SIZES_SAMPLED = 30
_LARGEST_BATCH = 1000

Row = dict[str, Any]
Draw = Callable[[Random], tuple[Family, int] | None]


def training_set(
    count: int,
    seed: int = 0,
    *,
    difficulty: str | None = None,
    style: str = "certificate",
    budget: float = DEFAULT_SECONDS,
    greedy: bool = True,
    prelude: bool = True,
    patterns: Sequence[str] = (),
    tags: Sequence[str] = (),
) -> list[Row]:
    """Different problems with their prompts and references, as `export --suite train` writes them.

    Raises `Stop` if the chosen families do not have so many.
    """
    terms = Terms(budget, greedy, prelude)
    return loadable(
        exactly(count, training_rows(seed, difficulty, style, terms, patterns, tags, count))
    )


def exactly(count: int, rows: Iterator[Row]) -> list[Row]:
    found = list(islice(rows, count))
    if len(found) < count:
        message = f"these families have only {len(found):,} instances to give, and not {count:,}"
        raise Malformed("too-few", message, "ask for fewer, or widen the choice")
    return found


def training_rows(
    seed: int,
    difficulty: str | None,
    style: str,
    terms: Terms,
    patterns: Sequence[str] = (),
    tags: Sequence[str] = (),
    expected: int = 0,
    with_solution: bool = False,
) -> Iterator[Row]:
    """The sequence of a seed. `expected` only says how much of it to work out ahead."""
    if difficulty not in (None, *DIFFICULTIES):
        raise ValueError(f"the difficulty is one of {', '.join(DIFFICULTIES)}, not {difficulty!r}")
    if style not in STYLES:
        raise ValueError(f"the style is one of {', '.join(STYLES)}, not {style!r}")
    if not terms.seconds > 0:
        raise ValueError(f"the budget must be a positive number of seconds, not {terms.seconds!r}")
    names = _family_names([patterns] if isinstance(patterns, str) else patterns, tags)
    streams = {name: _instances(name, seed, difficulty) for name in names}
    candidates = _in_turn(streams, Random(f"turns {seed}"))
    job = job_of(partial(_row, style, terms, with_solution), None, DEFAULT_MEMORY)
    failures: Counter[str] = Counter()
    while batch := list(islice(candidates, min(max(expected, 8), _LARGEST_BATCH))):
        for (name, _, _), row in zip(batch, list(shared.map(job, batch)), strict=True):
            if failures[name] >= _MOST_FAILURES:
                streams[name] = iter(())
            elif row is None or isinstance(row, Lost):
                failures[name] += 1
            else:
                failures[name] = 0
                expected -= 1
                yield row


def _family_names(patterns: Sequence[str], tags: Sequence[str]) -> list[str]:
    names = set()
    for pattern in patterns or [""]:
        names |= {each.name for each in select(pattern, tags) if each.clauses("vary")}
        names |= set() if tags else set(filter(matcher(pattern), practice.FAMILIES))
    if not names:
        hint = "`certlang problems` lists the names and tags"
        raise Malformed("no-problems", "no family that can be varied matches the choice", hint)
    return sorted(names)


def _in_turn(
    streams: dict[str, Iterator[tuple[str, int]]], random: Random
) -> Iterator[tuple[str, str, int]]:
    names, is_live = list(streams), True
    while is_live:
        random.shuffle(names)
        is_live = False
        for name in names:
            if (found := next(streams[name], None)) is not None:
                is_live = True
                yield name, *found


def _instances(name: str, seed: int, difficulty: str | None) -> Iterator[tuple[str, int]]:
    """The text and the difficulty of each new instance of a family."""
    random = Random(f"{name} {seed}")
    if name in practice.FAMILIES:
        draw: Draw = partial(_built_in_draw, name)
        seen = set()
    else:
        draw = _declared_draw(name)
        seen = _held_out(name)
    misses = 0
    while misses < _MOST_MISSES:
        misses += 1
        with Budget():
            if (drawn := draw(random)) is None:
                continue
            problem, level = drawn
            if difficulty not in (None, DIFFICULTIES[level]) or (text := problem.in_full()) in seen:
                continue
            seen.add(text)
            if instance_of(problem) or f"problem {text}\n" in example_for(problem):
                continue
        misses = 0
        yield text, level


def _held_out(name: str) -> set[str]:
    """What `run` and `export` ask of a family by default, and with `ladder`."""
    problems = declared.variations(name, TEST_VARIATIONS) + declared.ladder(name)
    with Budget():
        return {problem.in_full() for problem in problems}


def _built_in_draw(name: str, random: Random) -> tuple[Family, int] | None:
    level = random.randrange(len(DIFFICULTIES))
    params = practice.practice(name, level, random)
    return None if params is None else (make_problem(name, params), level)


def _declared_draw(name: str) -> Draw:
    """A family file states no difficulty, so its variations are cut in thirds by their size."""
    definition: Any = declared.definition(name)
    with Budget():
        drawn = (parameters.drawn(definition, seed) for seed in range(_SIZES_SAMPLED))
        sizes = sorted(_size(list(params.values())) for params in drawn if params) or [0]
    low, high = sizes[len(sizes) // 3], sizes[2 * len(sizes) // 3]

    def draw(random: Random) -> tuple[Family, int] | None:
        if (params := parameters.drawn(definition, random.getrandbits(64))) is None:
            return None
        size = _size(list(params.values()))
        return make_problem(name, params), (size >= low) + (size > high)

    return draw


def _size(values: list[Any]) -> int:
    """The product of the parameters, in which a collection or a text counts by its length."""
    sizes = (len(each) if hasattr(each, "__len__") else each for each in values)
    return math.prod(abs(size) + 1 for size in sizes if isinstance(size, int))


def _row(
    style: str, terms: Terms, with_solution: bool, candidate: tuple[str, str, int]
) -> Row | None:
    """In a worker. None for an instance that the package cannot solve, and so cannot score."""
    name, text, level = candidate
    with suppress(Stop, FamilyFault):
        case = named_case(text)
        certificate, objective = construction(case.problem)
        value, source = published_reference(case.problem) or (objective, "construct")
        row = dataset_row(case, style, with_solution, terms)
        del row["variation"]
        with Budget():
            near = as_float(value)
            exact = number_text(value) if isinstance(value, (int, Fraction)) else None
        return row | {
            "suite": "exam" if name in practice.FAMILIES else declared.suite_of(name),
            "difficulty": DIFFICULTIES[level],
            "sense": case.problem.sense,
            "reference": near,
            "reference_exact": exact,
            "reference_source": source,
            "reference_certificate": certificate,
        }
    return None
