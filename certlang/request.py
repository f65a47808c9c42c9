"""A problem as a caller names it: in full, by an exam id, or with parameters left to the file."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache

from certlang.exam.suite import instance_named
from certlang.families import BUILT_IN, make_problem, missing_parameters
from certlang.problems.family import Family
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed
from certlang.values.text import cut
from certlang.values.types import Value, kind_of

_DASHED_NAME = re.compile(r"\s*[\w-]+")
_EXAM_ID = re.compile(r"[at]\d-\w+-\d+")
_READING_SECONDS = 2


class ProblemRequest:
    """A family's name and those of its parameters that the caller gave."""

    def __init__(self, name: str, params: dict[str, Value]) -> None:
        self.name = name
        self.params = params

    @cached_property
    def _built_in(self) -> Family | None:
        return None if missing_parameters(self.name, self.params) else self.problem()

    def complete(self) -> Family | None:
        """The problem, unless a parameter is left for the answer to fix."""
        return self._built_in if self.name in BUILT_IN else self.problem()

    def for_data(self) -> Family | None:
        """The problem, unless data would fix a parameter. A certificate states its own."""
        if self.name in BUILT_IN:
            return self._built_in
        from certlang.families import declared
        from certlang.families.declared.open_problems import left_open

        definition = declared.definition(self.name)
        return None if definition and left_open(definition, self.params) else self.problem()

    def problem(self) -> Family:
        return make_problem(self.name, self.params)

    def require_match(self, stated: Family) -> None:
        """Refuse a problem that a source states for itself, if it is not the one asked for."""
        same = stated.name == self.name
        if not same or make_problem(self.name, stated.params | self.params) != stated:
            message = f"the answer is to {cut(str(stated), 200)}, which is not the problem given"
            raise Malformed("wrong-problem", message)


def request(problem: str | Family) -> ProblemRequest:
    """Read text such as `capset(d=8)`, `capset` or `a3-capset-0`."""
    if isinstance(problem, str):
        return _read(problem)
    if not isinstance(problem, Family):
        message = f'a problem is text such as "capset(d=8)", but this is {kind_of(problem)}'
        raise Malformed("bad-problem", message)
    return ProblemRequest(problem.name, problem.params)


def find_problem(problem: str | Family) -> Family:
    """The problem that the text names, with all its parameters."""
    if isinstance(problem, Family):
        return problem
    asked = request(problem)
    return asked.complete() or asked.problem()


@lru_cache(maxsize=1024)
def _read(text: str) -> ProblemRequest:
    instance = instance_named(text.strip())
    if instance is not None:
        return ProblemRequest(instance.family, instance.params)
    if _EXAM_ID.fullmatch(text.strip()):
        hint = "`certlang export --output cases.jsonl` lists the ids"
        raise Malformed("unknown-instance", f"the exam has no instance {cut(text)}", hint)
    from certlang.interpreter.program import read_problem

    name = _DASHED_NAME.match(text)
    if name is not None:
        text = name[0].replace("-", "_") + text[name.end() :]
    # The result is cached, so its cost must not count toward any one check.
    with Budget(_READING_SECONDS):
        return ProblemRequest(*read_problem(text))
