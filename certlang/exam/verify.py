"""An answer in the exam's JSON becomes a claim, and takes the same path as any other."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from certlang.exam.shapes import Task, need
from certlang.families import make_problem
from certlang.problems.family import Claim, Family
from certlang.problems.verdict import Verdict
from certlang.prove import judge
from certlang.runtime.budget import Budget

# For each variant: the function that reads its answers, and the parameters that the exam heeds.
VARIANTS = {
    "capset": ("codes.capset", "d"),
    "apfree_q": ("codes.apfree_q", "q n"),
    "corners": ("geometry.corners", "n"),
    "lineq": ("designs.lineq", "a b n"),
    "schur": ("designs.schur", "k"),
    "heilbronn": ("geometry.heilbronn", "n"),
    "heilbronn_shape": ("geometry.heilbronn", "n T"),
    "kissing": ("geometry.kissing", "d"),
    "kissing_theta": ("geometry.kissing_theta", "d cos100"),
    "degdiam": ("designs.degdiam", "d k"),
    "covering": ("designs.covering", "v k t"),
    "mols": ("designs.mols", "n"),
    "matmul": ("designs.matmul", "n m p"),
    "labs": ("designs.labs", "N"),
    "shannon": ("codes.shannon", "q d"),
    "trifference": ("trifference.trifference", "n m"),
}
_FLOAT_OBJECTIVES = {"heilbronn", "heilbronn_shape", "labs"}


def verify(family: str, params: Mapping[str, Any], answer: Any) -> Verdict:
    """Judge a parsed JSON answer under the rules of its benchmark.

    `family` is a variant of The Endless Exam, or the id of a problem in a family file. The
    objective is the exam's own number: a float for the Heilbronn problems and LABS, and 0 unless
    the answer is valid.
    """
    return verify_within(Budget(), family, params, answer)


def verify_within(budget: Budget, family: str, params: Mapping[str, Any], answer: Any) -> Verdict:
    verdict = judge(lambda: exam_claim(family, params, answer), budget)
    if not verdict.valid:
        verdict.objective = 0
    elif family in _FLOAT_OBJECTIVES:
        verdict.objective = float(verdict.objective)
    return verdict


def exam_claim(family: str, params: Mapping[str, Any], answer: Any) -> Claim:
    need(isinstance(family, str), "the family must be a name")
    need(isinstance(params, (dict, Mapping)), "the parameters must be an object")
    answer = unwrapped(answer)
    need(answer is not None, "the answer is null")
    if family not in VARIANTS:
        from certlang.exam.supplementary import declared_claim

        return declared_claim(family, params, answer)
    task = Task(params)
    problem, value = _problem(family, task), _read(family, task, answer)
    return Claim(problem, value, lemmas=tuple(task.lemmas))


def compact_claim(problem: Family, answer: dict[str, Any]) -> Claim:
    """One of the exam's compact forms, judged by the mathematics alone."""
    need(problem.name in VARIANTS, f"{problem.name} has no compact JSON form")
    value = _read(problem.name, Task(problem.params, capped=False), answer)
    return Claim(problem, value, notes=("read as a compact form of The Endless Exam",))


@cache
def parameter_names(family: str) -> list[str]:
    """Those that the exam heeds, in its order."""
    return VARIANTS[family][1].split()


def unwrapped(answer: Any) -> Any:
    return answer["answer"] if isinstance(answer, dict) and "answer" in answer else answer


def _problem(family: str, task: Task) -> Family:
    params = {
        name: task.params.get(name) if name == "T" else task[name]
        for name in parameter_names(family)
    }
    if family == "kissing_theta":  # the exam squares the cosine, so its sign is lost
        params["cos100"] = min(abs(task["cos100"]), 100)
    elif family == "degdiam":
        params["k"] = max(task["k"], 1)
    return make_problem(family, params)


def _read(family: str, task: Task, answer: Any) -> Any:
    need(isinstance(answer, (list, dict)), "the answer must be a list or an object")
    return _reader(family)(task, answer)


@cache
def _reader(family: str) -> Callable[[Task, Any], Any]:
    module, reader = VARIANTS[family][0].split(".")
    return getattr(import_module(f"certlang.exam.{module}"), reader)
