"""The Python interface. `certlang` itself offers these names."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

from certlang.problems.family import Claim, Family
from certlang.problems.origin import kept_source
from certlang.problems.verdict import Verdict
from certlang.prove import STOPS, as_stop, judge
from certlang.runtime.budget import DEFAULT_MEMORY, DEFAULT_SECONDS, Budget, Progress
from certlang.runtime.caps import same_caps
from certlang.runtime.errors import Malformed, Stop
from certlang.sources import load
from certlang.standing import standing
from certlang.values.form import Form
from certlang.values.text import show
from certlang.values.types import Array


def check(
    source: Any,
    problem: str | Family | None = None,
    budget: float | None = None,
    rules: bool = True,
    *,
    memory: int = DEFAULT_MEMORY,
    member: str | None = None,
    snap: Any = None,
    header: bool | None = None,
    progress: Progress | None = None,
    violations: bool = False,
    isolated: bool = False,
) -> Verdict:
    """Decide an answer exactly. Bad input is a verdict, never an exception.

    `source` is certificate text, a Path, a list or an array. `problem` is text such as
    "capset(d=8)" or an exam id, and is needed unless the source states it. `budget` is in
    seconds and `memory` in bytes. Without `rules`, everything is expanded. `member` picks a
    member of an archive, and `snap` moves floats to the simplest rationals that near. `header`
    says whether the first line of a table names its columns. `violations` counts all the faults
    of an invalid answer, within a second budget. With `isolated`,
    the work is done in a warm worker process, which is stopped at the hard caps.
    """
    try:
        allowance = make_budget(budget, memory, progress)
    except Malformed as stop:
        return Verdict.from_stop(stop)
    if not isolated:
        kept = kept_source(source)
        verdict = decide(lambda: load(source, problem, member, snap, header), allowance, rules)
        verdict.source = kept
        if violations:
            count_violations(verdict, allowance)
        return verdict
    if isinstance(source, os.PathLike):  # the worker may have started in another folder
        source = Path(source).absolute()
    settings = {
        "memory": memory,
        "member": member,
        "snap": snap,
        "header": header,
        "violations": violations,
    }
    work = partial(_check_in_worker, source, portable(problem), budget, rules, **settings)
    return isolated_verdict(work, allowance)


def count_violations(verdict: Verdict, spent: Budget) -> None:
    from certlang.violations import violations_of  # which imports every family

    verdict.violated = violations_of(verdict, Budget(spent.seconds, spent.memory, spent.progress))


def _check_in_worker(*args: Any, **settings: Any) -> Verdict:
    from certlang.runtime.pool import progress_of_job

    return check(*args, **settings, progress=progress_of_job())


def portable(problem: Any) -> Any:
    """A problem in a shape that can be sent to a worker."""
    return problem.in_full() if isinstance(problem, Family) else problem


def isolated_verdict(work: Callable[[], Verdict], allowance: Budget) -> Verdict:
    from certlang.isolation import isolated

    try:
        return isolated(work, allowance.seconds, allowance.memory, allowance.progress)
    except Stop as stop:
        return Verdict.from_stop(stop)


def decide(read: Callable[[], Claim], budget: Budget, rules: bool = True) -> Verdict:
    """The verdict on a claim, with how it stands, or with advice on its certificate."""
    verdict = judge(read, budget, rules)
    verdict.conclude(standing(verdict), budget)
    if verdict.span is not None and verdict.code != "clock":
        verdict.reword_when_read(partial(_advise, budget.seconds, budget.memory, rules))
    return verdict


def _advise(seconds: float, memory: int, rules: bool, verdict: Verdict) -> None:
    from certlang.advice import advise

    with same_caps():
        advise(verdict, seconds, memory, rules)


def make_budget(seconds: float | None, memory: int, progress: Progress | None = None) -> Budget:
    if seconds is not None and not (isinstance(seconds, (int, float, Real)) and seconds > 0):
        message = f"the budget must be a positive number of seconds, but is {show(seconds)}"
        raise Malformed("bad-budget", message)
    if not isinstance(memory, int) or memory <= 0:
        message = f"the memory limit must be a positive number of bytes, but is {show(memory)}"
        raise Malformed("bad-budget", message)
    return Budget(DEFAULT_SECONDS if seconds is None else float(seconds), memory, progress)


@contextmanager
def opened(
    source: Any,
    problem: str | Family | None,
    budget: Budget,
    member: str | None = None,
    snap: Any = None,
    header: bool | None = None,
) -> Iterator[tuple[Family, Form]]:
    """The problem and the answer of a source, not yet proved, for work within the budget."""
    try:
        with budget:
            claim = load(source, problem, member, snap, header)
            yield claim.problem, claim.problem.accept(claim.answer)
    except STOPS as error:
        raise as_stop(error) from None


def expand(
    source: Any,
    problem: str | Family | None = None,
    budget: float | None = None,
    *,
    memory: int = DEFAULT_MEMORY,
    member: str | None = None,
    snap: Any = None,
    header: bool | None = None,
) -> Array:
    """The explicit answer as an array. It is listed, not checked. Raises `Stop` if it cannot be."""
    from certlang.formats.writers import as_array

    with opened(source, problem, make_budget(budget, memory), member, snap, header) as (
        family,
        form,
    ):
        return as_array(family, form)


def compress(
    source: Any,
    problem: str | Family | None = None,
    budget: float | None = None,
    *,
    memory: int = DEFAULT_MEMORY,
    member: str | None = None,
    snap: Any = None,
    header: bool | None = None,
    progress: Progress | None = None,
) -> str:
    """A short certificate for exactly the same object. Raises `Stop` if it cannot be read."""
    from certlang.compression import driver

    allowance = make_budget(budget, memory, progress)
    with opened(source, problem, allowance, member, snap, header) as (family, form):
        return driver.compress(family, form)
