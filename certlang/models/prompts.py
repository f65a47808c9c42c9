"""What a model is asked, for any problem and each style of answer."""

from __future__ import annotations

import json
from fractions import Fraction
from typing import Any, NamedTuple

from certlang.exam import prompts as exam
from certlang.exam.suite import instance_of
from certlang.families import BUILT_IN
from certlang.models.card import card, topic_of
from certlang.problems.family import Family
from certlang.runtime.budget import Budget
from certlang.values.text import jsonable, number_text, show
from certlang.values.types import Value

_EXACTLY = "It is checked exactly. An answer that breaks a condition scores zero."
_WORD_LISTS = ("capset", "shannon", "apfree_q", "trifference")
_LISTED = {
    "schur": "the list of the colours of 1, 2, ..., N, each an integer from 0 and below {k}",
    "degdiam": "a list of edges (u, v), on vertices that are numbered from 0",
    "covering": "a list of blocks, each a list of {k} integers from 0 and below {v}",
    "mols": "a list of squares, each a list of {n} rows of {n} integers from 0 and below {n}",
    "matmul": "a list of triples (u, v, w), each part a flat list",
}


class Prompt(NamedTuple):
    system: str | None
    statement: str
    instructions: str

    def text(self, lead_in: str = "") -> str:
        return "\n\n".join(filter(None, (self.statement, lead_in, self.instructions)))


def prompt_for(problem: Family, style: str) -> Prompt:
    """`style` is "certificate", "json" or "boxed". No prompt shows a reference or a record."""
    with Budget():
        instance = instance_of(problem) if problem.name in BUILT_IN else None
        if style == "json" and instance is not None:
            whole = exam.json_prompt(instance.family, instance.params)
            title, task, instructions = whole.split("\n\n", 2)
            return Prompt(exam.SYSTEM, f"{title}\n\n{task}", instructions)
        ask = {"certificate": _ask_certificate, "json": _ask_json, "boxed": _ask_boxed}[style]
        return Prompt(exam.SYSTEM if style == "json" else None, statement(problem), ask(problem))


def problem_text(problem: Any) -> str:
    """The problem as a certificate states it, with nothing cut."""
    return str(problem) if problem.name in BUILT_IN else problem.in_full()


def statement(problem: Any) -> str:
    if problem.name not in BUILT_IN:
        return problem.statement()
    params = problem.params
    shown = {key: show(value, 4000) for key, value in params.items()}
    text = exam.task_text(problem.name, shown)
    if params.get("cos") is not None:
        text = text.replace(f"{shown['cos100']}/100", shown["cos"])
    if params.get("real"):
        text = text.replace("<= 10000", "<= 1").replace("integer coordinates", "exact coordinates")
    if problem.name == "matmul":
        numbers = "rationals" if params["rational"] else "integers"
        numbers = f"elements of {shown['over']}" if params["over"] else numbers
        text += f" The coefficients are {numbers}."
    return text


def _answer_in_words(problem: Any, style: str) -> str:
    if problem.name not in BUILT_IN:
        return problem.answer_type.describe()
    text = topic_of(problem).answer
    if style != "certificate":
        text = _LISTED.get(problem.name, text.replace("a collection", "a list"))
        if problem.name in _WORD_LISTS:
            text += ", each a list of its coordinates or a string of digits"
    return text.format_map(problem.params)


def _ask_certificate(problem: Family) -> str:
    line = f"problem {problem_text(problem)}"
    if len(line) < 300:
        start = f"Its first line is `{line}`. "
    else:
        start = f"Leave out the `problem` line; the names {', '.join(problem.params)} are given. "
    wanted = _answer_in_words(problem, "certificate")
    formulas = " Give a formula as a `lambda`." if "formula" in wanted else ""
    return (
        f"Give your answer as a certificate.\n\n{card(problem)}\n\n"
        f"End your reply with one certificate in a ```cert block. {start}"
        f"Its `answer` is {wanted}.{formulas} {_EXACTLY}"
    )


def _ask_json(problem: Family) -> str:
    return (
        f"The answer is {_answer_in_words(problem, 'json')}. Give it as the JSON object "
        '{"answer": ...}. Write tuples and sets as lists, and fractions, roots and formulas as '
        f'strings such as "3/4" or "sqrt(2)". {_EXACTLY}'
    )


def _ask_boxed(problem: Family) -> str:
    return (
        f"The answer is {_answer_in_words(problem, 'boxed')}. End your reply with it inside "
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
