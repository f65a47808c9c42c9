"""JSON answers to declared families: the exam's supplementary ones, MathConstruct's and users'."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from certlang.exam.shapes import Task, need
from certlang.families import declared, make_problem
from certlang.families.declared.family import Written
from certlang.problems.family import Claim

_MOST_CODE_WORDS = 5000
_MOST_ZARANKIEWICZ_ROWS = 400


def declared_claim(family: str, params: Mapping[str, Any], answer: Any) -> Claim:
    definition = declared.definition(family)
    if definition is None or declared.suite_of(definition.name) != "extras":
        return Claim(make_problem(family, params), Written(answer, tolerant=True))
    # The exam ignores unknown parameters, and has no original ones to fall back on.
    known = {key: value for key, value in params.items() if key in definition.parameters}
    need(known, f"the parameter `{next(iter(definition.parameters))}` is missing")
    problem = make_problem(family, known)
    answer = _under_exam_rules(definition.name, Task(problem.params), answer)
    return Claim(problem, Written(answer, strict=True))


def _under_exam_rules(name: str, task: Task, answer: Any) -> Any:
    count = len(answer) if isinstance(answer, list) else 0
    if name == "apfree" and isinstance(answer, dict) and "digits" in answer:
        from certlang.exam.digits import digit_values

        return digit_values(task, answer["digits"], 1, task["n"]).tolist()
    if name == "boolnl" and isinstance(answer, str):
        return "".join(answer.split())
    if name in ("code", "code_pool"):
        task.limit(count, _MOST_CODE_WORDS, "words")
    elif name == "zarank":
        task.limit(task["n"], _MOST_ZARANKIEWICZ_ROWS, "rows")
    elif name == "sortnet":
        task.limit(count, 4 * task["n"] ** 2, "comparators")
    elif name == "boolnl":
        task.limit(count, 1 << min(task["n"], 64), "monomials")
    return answer
