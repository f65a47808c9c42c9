"""What a model is asked, for any problem and each style of answer."""

from __future__ import annotations

import json
from fractions import Fraction
from typing import Any, NamedTuple

from certlang.exam import prompts as exam
from certlang.exam.suite import instance_of
from certlang.families import BUILT_IN
from certlang.models.card import card
from certlang.models.terms import USUAL_TERMS, Terms
from certlang.problems.family import Family
from certlang.runtime.budget import Budget
from certlang.values.text import jsonable, number_text
from certlang.values.types import Value

_EXACTLY = "It is checked exactly. An answer that breaks a condition scores zero."


class Prompt(NamedTuple):
    system: str | None
    statement: str
    instructions: str

    def text(self, lead_in: str = "") -> str:
        return "\n\n".join(filter(None, (self.statement, lead_in, self.instructions)))


def prompt_for(problem: Family, style: str, terms: Terms = USUAL_TERMS) -> Prompt:
    """`style` is "certificate", "json" or "boxed". No prompt shows a reference or a record."""
    with Budget():
        instance = instance_of(problem)
        if style == "json" and instance is not None:
            whole = exam.json_prompt(instance.family, instance.params)
            title, task, instructions = whole.split("\n\n", 2)
            return Prompt(exam.SYSTEM, f"{title}\n\n{task}", instructions)
        if style == "json":
            return Prompt(exam.SYSTEM, problem.statement(), _ask_json(problem))
        asked = _ask_boxed(problem) if style == "boxed" else _ask_certificate(problem, terms)
        return Prompt(None, problem.statement(), asked)


def _ask_certificate(problem: Family, terms: Terms) -> str:
    line = f"problem {problem.in_full()}"
    if len(line) < 300:
        start = f"Its first line is `{line}`. "
    else:
        start = f"Leave out the `problem` line; the names {', '.join(problem.params)} are given. "
    wanted = problem.answer_type.describe_certified()
    formulas = " Give a formula as a `lambda`." if "formula" in wanted else ""
    return (
        f"Give your answer as a certificate.\n\n{card(problem, terms)}\n\n"
        f"End your reply with one certificate in a ```cert block. {start}"
        f"Its `answer` is {wanted}.{formulas} {_EXACTLY}"
    )


def _ask_json(problem: Family) -> str:
    return (
        f"The answer is {problem.answer_type.describe()}. Give it as the JSON object "
        '{"answer": ...}. Write tuples and sets as lists, and fractions, roots and formulas as '
        f'strings such as "3/4" or "sqrt(2)". {_EXACTLY}'
    )


def _ask_boxed(problem: Family) -> str:
    return (
        f"The answer is {problem.answer_type.describe()}. End your reply with it inside "
        r"\boxed{}. Separate entries with commas, and put each inner list in brackets, as in "
        r"\boxed{(1, 2), (3, \frac{1}{2})}; a grid may be an array. Write every entry, with no "
        f"dots. {_EXACTLY}"
    )


def reference_answer(problem: Any, style: str) -> str:
    """A reply that is right, in the style. Raises `Stop` if the package has none."""
    if problem.name in BUILT_IN:
        from certlang.api import expand
        from certlang.records.construct import construct

        certificate = construct(problem)
        if style == "certificate":
            return f"```cert\n{certificate}```"
        if style == "json" and instance_of(problem) is not None:
            return json.dumps({"answer": _exam_answer(certificate)})
        return _written(expand(certificate).tolist(), style)
    with Budget():
        if style == "certificate":
            return f"```cert\n{problem.certificate()}```"
        value = problem.solution()
        if callable(value):
            value = problem.solution_text().partition(":")[2].strip()
        return _written(value, style)


def _exam_answer(certificate: str) -> Any:
    from certlang.api import opened
    from certlang.exam.export import exam_answer

    with opened(certificate, None, Budget()) as (family, form):
        return exam_answer(family, form)


def _written(value: Value, style: str) -> str:
    if style == "json":
        return json.dumps({"answer": jsonable(value)})
    if isinstance(value, dict):
        value = list(value.items())
    return rf"\boxed{{{_latex(value)}}}"


def _latex(value: Value) -> str:
    if isinstance(value, (list, tuple, frozenset)):
        return f"({', '.join(map(_latex, value))})"
    if isinstance(value, Fraction):
        return rf"\frac{{{number_text(value.numerator)}}}{{{number_text(value.denominator)}}}"
    return value if isinstance(value, str) else number_text(value)
