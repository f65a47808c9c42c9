"""A problem of a declared family: its parameters, its test, its statement and its solution."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import filterfalse
from typing import Any, NamedTuple

from certlang.families.declared.annotations import type_of
from certlang.families.declared.conforming import Reading, Type
from certlang.families.declared.evaluation import Evaluation, blaming_the_answer
from certlang.families.declared.parameters import complete
from certlang.families.declared.reading import Definition
from certlang.families.declared.statement import statement, written_out
from certlang.interpreter.context import accounted
from certlang.interpreter.operators import less_equal, multiply, subtract
from certlang.problems.family import Family
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.errors import FamilyFault, Malformed
from certlang.syntax.tree import Clause, Node
from certlang.values.containers import listed, make_set
from certlang.values.form import Form
from certlang.values.points import Points, as_points
from certlang.values.text import counted
from certlang.values.types import Exact, Irrational, Set, Value, kind_of

_PRECISION_HINTS = {
    False: "the answer was read as exact: only decimals in data files and replies count as rounded",
    True: "if the decimals are right, give more of their digits, or the exact values",
}


class Written(NamedTuple):
    """An answer from JSON or a reply, where `0.1` means a tenth.

    If `strict`, integers, strings and lists are taken only where the type asks for just those.
    If `tolerant`, a family's `precision` may make the answer valid, as in MathConstruct.
    """

    value: Any
    strict: bool = False
    tolerant: bool = False


class Answer(Form):
    """A value that conforms to the type of its problem, with the scope in which it is tested."""

    kind = "an answer"

    def __init__(self, value: Value, evaluation: Evaluation, has_decimals: bool) -> None:
        self.value = value
        self.evaluation = evaluation
        self.has_decimals = has_decimals

    def expand(self) -> Points:
        return as_points(self.value)


class _Tolerance:
    """`near(a, b)`, which is `==` unless the answer was written with decimals."""

    def __init__(self, digits: int | None) -> None:
        self.digits = digits
        self.was_used = False

    def near(self, a: Value, b: Value) -> bool:
        error = subtract(a, b)
        if not isinstance(error, (int, Fraction, Irrational)):
            raise Malformed("wrong-type", f"`near` takes numbers, but found {kind_of(a)}")
        if self.digits is None or error == 0:
            return bool(error == 0)
        is_near = less_equal(multiply(abs(error), 10**self.digits), abs(b))  # type: ignore[arg-type]
        self.was_used |= is_near
        return is_near


@dataclass(frozen=True)
class DeclaredFamily(Family):
    definition: Definition
    arguments: tuple[tuple[str, Value], ...]

    @classmethod
    def of(cls, definition: Definition, params: Mapping[str, Value]) -> DeclaredFamily:
        return cls(definition, tuple(complete(definition, params).items()))

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.definition.name

    @property
    def sense(self) -> str | None:  # type: ignore[override]
        return self.definition.objective.keyword[:3] if self.definition.objective else None

    @property
    def params(self) -> dict[str, Value]:
        return dict(self.arguments)

    @property
    def answer_type(self) -> Type:
        return type_of(self.definition.given.expressions[0], self._evaluation())

    def _evaluation(self) -> Evaluation:
        return Evaluation(self.definition, self.params)

    def coerce(self, value: Value) -> Answer:
        reading, evaluation = Reading(), self._evaluation()
        if isinstance(value, Written):
            value, reading = value.value, Reading(written=True, strict=value.strict)
        given = self.definition.given
        value = type_of(given.expressions[0], evaluation).conform(value, reading)
        evaluation.unpack(given, value)
        return Answer(value, evaluation, reading.has_decimals)

    def _first_failure(self, evaluation: Evaluation, tolerance: _Tolerance) -> Clause | None:
        if self.definition.precision:
            evaluation.bind("near", tolerance.near)
        return next(filterfalse(evaluation.holds, self.definition.clauses("require")), None)

    @blaming_the_answer()
    def test(self, form: Any) -> Proof | Refutation:
        definition, evaluation = self.definition, form.evaluation
        tolerance = _Tolerance(definition.precision if form.has_decimals else None)
        if (failed := self._first_failure(evaluation, tolerance)) is not None:
            from certlang.families.declared.witness import refutation

            found = refutation(failed, evaluation)
            found.hint = _PRECISION_HINTS[form.has_decimals] if definition.precision else None
            return found
        if tolerance.digits:
            self.objective(form)  # which may use `near` too
        summary = f"the type and {counted(len(definition.clauses('require')), 'requirement')} hold"
        caveat = f"approximate: equations hold to a relative error of 10^-{tolerance.digits}"
        return Proof("requirements", summary, caveat=caveat if tolerance.was_used else None)

    @blaming_the_answer()
    def greedy(self, candidates: Value, start: Value) -> Set:
        """Each larger set is tested whole: a family file has no way to test one new member."""

        def passes(members: list[Value]) -> bool:
            try:
                answer = self.coerce(make_set(members))
            except Malformed as stop:
                message = f"`greedy` tries each set on its way as an answer, and {stop}"
                raise Malformed("no-greedy", message) from None
            return self._first_failure(answer.evaluation, _Tolerance(None)) is None

        kept = list(listed(start))
        for candidate in listed(candidates):
            if accounted(passes, [*kept, candidate]):
                kept.append(candidate)
        return make_set(kept)

    def cost(self, form: Form) -> int:
        return 0  # there is no rule to weigh it against

    @blaming_the_answer()
    def objective(self, form: Any) -> Exact | None:
        if self.definition.objective is None:
            return None
        node = self.definition.objective.expressions[0]
        value = form.evaluation.value(node)
        if isinstance(value, bool) or not isinstance(value, (int, Fraction, Irrational)):
            raise self.definition.fault(f"the objective is {kind_of(value)}, not a number", node)
        return value

    def listing(self, form: Any) -> Iterator[Any]:
        if not isinstance(form.value, (list, tuple, frozenset)):
            message = f"the answer is {kind_of(form.value)}, so there is nothing to list"
            raise Malformed("not-a-list", message)
        yield list(listed(form.value))

    def in_full(self) -> str:
        """The problem as a certificate states it, with no parameter cut short."""
        return f"{self.name}({', '.join(f'{k}={written_out(v)}' for k, v in self.arguments)})"

    def statement(self, latex: bool = False) -> str:
        """The task in words, with mathematics between dollars. `latex` escapes the rest."""
        return statement(self._evaluation(), latex)

    def solution(self) -> Value:
        """The reference solution, as a value of the answer's type, once it has passed the test."""
        node = self._solution_node()
        try:
            evaluation = self._evaluation()
            with evaluation.blaming(node):
                answer = self.coerce(evaluation.value(node))
        except FamilyFault as fault:
            cause = f"{fault} ({fault.path}{f', line {fault.span.line}' if fault.span else ''})"
        else:
            outcome = self.test(answer)
            if isinstance(outcome, Proof):
                return answer.value
            cause = outcome.message
        message = f"the reference solution does not work for {self}: {cause}"
        hint = "these parameters may have no solution; `statement --variations` lists some that do"
        raise Malformed("no-solution", message, hint)

    def solution_text(self) -> str:
        """The reference solution written out, as the language reads it."""
        value = self.solution()
        return (
            self.definition.quote(self._solution_node()) if callable(value) else written_out(value)
        )

    def certificate(self) -> str:
        """A certificate that builds the reference solution, with the file's comments."""
        self.solution()
        node, text = self._solution_node(), self.definition.text
        lines = [f"# {' '.join(self.definition.source.split())}"] if self.definition.source else []
        lines.append(f"problem {self.in_full()}")
        for binding in self.definition.needs(self.definition.code(node)):
            lines += [*_comments_before(text, binding.start), text[binding.start : binding.stop]]
        clause = self.definition.clauses("solution")[0]
        lines += _comments_before(text, clause.start)
        lines.append("answer" + text[clause.start + len(clause.keyword) : clause.stop])
        return "\n".join(lines) + "\n"

    def _solution_node(self) -> Node:
        node = self.definition.expression("solution")
        if node is None:
            raise Malformed("no-solution", f"{self.name} has no reference solution")
        return node


def _comments_before(text: str, start: int) -> list[str]:
    *lines, indent = text[:start].split("\n")
    comments: list[str] = []
    while lines and not indent and lines[-1].startswith("#"):
        comments.insert(0, lines.pop())
    return comments
