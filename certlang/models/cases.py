"""The instances that a model is asked: a benchmark's, narrowed by patterns and tags, or named."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from certlang.exam.suite import instance_named, instances
from certlang.families import BUILT_IN, declared
from certlang.families.declared.selection import matcher, select
from certlang.problems.family import Family
from certlang.request import find_problem
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Stop

TEST_VARIATIONS = 4  # of each family, the original included: these make up a benchmark


class Case(NamedTuple):
    text: str  # an exam id, or the problem in full
    problem: Family
    variation: int | None = None  # 0 is the original

    @classmethod
    def of(cls, problem: Family, variation: int | None = None) -> Case:
        return cls(problem.in_full(), problem, variation)


def named_case(text: str) -> Case:
    with Budget():
        problem = find_problem(text)
        instance = instance_named(text.strip())
        return Case(instance.call_id, problem) if instance else Case.of(problem)


def family_id(problem: Family) -> str:
    return problem.name if problem.name in BUILT_IN else declared.identifier(problem.name)


def choose(
    suites: Sequence[str] = (),
    problems: Sequence[str] = (),
    patterns: Sequence[str] = (),
    tags: Sequence[str] = (),
    variations: int = TEST_VARIATIONS,
    pool: int | None = None,
    ladder: bool = False,
) -> list[Case]:
    """A suite's problem must match one of the patterns, and have all the tags.

    With `pool`, the variations are picked from that many, so as to spread the answers' lengths.
    """
    matchers = [matcher(pattern) for pattern in patterns or [""]]
    found = [named_case(text) for text in problems]
    for suite in suites:
        if suite == "exam":
            found += [
                Case(instance.call_id, instance.problem)
                for instance in instances().values()
                if any(matches(instance.call_id) for matches in matchers) and not tags
            ]
            continue
        names = {family.name for text in patterns or [""] for family in select(text, tags, suite)}
        for name in sorted(names):
            found += _variations(name, variations, pool, ladder)
    if not found:
        hint = "`certlang problems` lists the names and tags; the exam's instances have no tags"
        raise Malformed("no-problems", "no problem matches the suite, patterns and tags", hint)
    return list({case.text: case for case in found}.values())


def _variations(name: str, count: int, pool: int | None, ladder: bool) -> Iterator[Case]:
    drawn = declared.ladder(name) if ladder else declared.variations(name, max(count, pool or 0))
    if not ladder and len(drawn) > count:
        others = sorted(drawn[1:], key=lambda problem: answer_length(problem) or 0)
        last, steps = len(others) - 1, max(count - 2, 1)
        drawn = [drawn[0], *reversed([others[last - last * i // steps] for i in range(count - 1)])]
    for index, problem in enumerate(drawn):
        yield Case.of(problem, None if ladder else index)


@lru_cache(maxsize=1024)
def reference_solution(problem: Any) -> str | None:
    """The solution of the problem's family file, written out."""
    try:
        with Budget(10):
            return None if problem.name in BUILT_IN else problem.solution_text()
    except Stop:
        return None


def answer_length(problem: Family) -> int | None:
    """The characters of the reference solution."""
    solution = reference_solution(problem)
    return None if solution is None else len(solution)
