"""A case with its prompt, as one row of a data set."""

from __future__ import annotations

from typing import Any

from certlang.exam import prompts as exam
from certlang.exam.suite import instances
from certlang.models.cases import Case, family_id
from certlang.models.prompts import prompt_for, reference_answer
from certlang.values.text import jsonable

SOLUTION_LEAD = "Here is a right answer. Reply with it as it stands."


def dataset_row(case: Case, style: str, with_solution: bool = False) -> dict[str, Any]:
    """An instance of the exam keeps the exam's keys, with its reference."""
    prompt = prompt_for(case.problem, style)
    text = prompt.text()
    if with_solution:
        text += f"\n\n{SOLUTION_LEAD}\n\n{reference_answer(case.problem, style)}"
    if case.text in instances():
        about = exam.case(instances()[case.text])
    else:
        params = jsonable(case.problem.params)
        about = {"family": family_id(case.problem), "params": params, "variation": case.variation}
    return {"problem": case.text, "style": style, **about, "system": prompt.system, "prompt": text}
