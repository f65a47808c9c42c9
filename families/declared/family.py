"""A problem of a declared family: its parameters, its test, its statement and its solution."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import filterfalse
from typing import Any, NamedTuple

from certlang.families.answers.packing import conformed
from certlang.families.answers.structures import Items
from certlang.families.declared.annotations import type_of
from certlang.families.declared.evaluation import Evaluation, blaming_the_answer
from certlang.families.declared.fields import from_fields
from certlang.families.declared.parameters import complete
from certlang.families.declared.reading import Definition
from certlang.families.declared.statement import statement, written_out
from certlang.interpreter.context import accounted
from certlang.interpreter.operators import less_equal, multiply, subtract
from certlang.problems.answer_type import Answer, Reading, Type
from certlang.problems.family import Family
from certlang.problems.origin import Origin
from certlang.problems.verdict import Proof, Refutation, Violations
from certlang.runtime.errors import FamilyFault, Malformed, Undecided
from certlang.runtime.memo import remembered
from certlang.syntax.tree import Call, Clause, Name, Node
from certlang.values.containers import listed, make_set
from certlang.values.form import Form
from certlang.values.text import counted
from certlang.values.types import Exact, Irrational, Set, Value, kind_of

_ROUNDING = 1e-9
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


class BoundAnswer(Answer):
    """An answer, with the scope in which the file's names are bound for it."""

    def __init__(self, value: Value, evaluation: Evaluation, is_rounded: bool, tolerant: bool):
        super().__init__(value)
        self.evaluation = evaluation
        self.is_rounded = is_rounded  # it has decimals, and the family states a precision
        self.tolerant = tolerant


class _Tolerance:
    """`near(a, b)`, to so many digits, or exactly."""

    def __init__(self, digits: int | None = None) -> None:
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
        make = _remembered_problem if _are_integers(params.values()) else _problem
        return make(definition, tuple(params.items()))

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.definition.name

    @property
    def origin(self) -> Origin:
        return self.definition.origin

    @property
    def sense(self) -> str | None:  # type: ignore[override]
        return self.definition.objective.keyword[:3] if self.definition.objective else None

    @property
    def objective_may_be_negative(self) -> bool:  # type: ignore[override]
        match self.definition.objective and self.definition.objective.expressions[0]:
            case Call(Name("len")):
                return self.definition.declares("len")
        return True

    def baseline(self) -> Value:
        """The file's `baseline`, if that is a positive number that needs no answer."""
        try:
            value = self._evaluation().declared("baseline")
        except FamilyFault:
            return None
        return value if type(value) in (int, Fraction) and value > 0 else None

    @property
    def params(self) -> dict[str, Value]:
        return dict(self.arguments)

    @property
    def answer_type(self) -> Type:
        make = _remembered_type if _are_integers(self.params.values()) else _answer_type
        return make(self)

    def _evaluation(self) -> Evaluation:
        return Evaluation(self.definition, self.params)

    def _bound(self, value: Value, tolerance: _Tolerance | None = None) -> Evaluation:
        """A fresh scope for an answer, in which `near` is exact unless there is a tolerance."""
        evaluation = self._evaluation()
        evaluation.unpack(self.definition.given, value)
        if self.definition.precision:
            evaluation.bind("near", (tolerance or _Tolerance()).near)
        return evaluation

    def coerce(self, value: Value) -> BoundAnswer:
        written = value if isinstance(value, Written) else None
        if written is not None:
            value = written.value
        reading = Reading(written=written is not None, strict=bool(written and written.strict))
        if (
            isinstance(value, dict)
            and (joined := from_fields(self.definition, value, reading)) is not None
        ):
            value = joined
        value = conformed(self.answer_type, value, reading)
        is_rounded = reading.has_decimals and self.definition.precision is not None
        return BoundAnswer(
            value, self._bound(value), is_rounded, bool(written and written.tolerant)
        )

    def _first_failure(self, evaluation: Evaluation) -> Clause | None:
        return next(filterfalse(evaluation.holds, self.definition.clauses("require")), None)

    @blaming_the_answer()
    def test(self, form: Any) -> Proof | Refutation:
        """Only a tolerant reading of an answer is ever valid on a tolerance."""
        definition = self.definition
        summary = f"the type and {counted(len(definition.clauses('require')), 'requirement')} hold"
        evaluation, tolerance, failed = form.evaluation, _Tolerance(definition.precision), None
        if not (form.is_rounded and form.tolerant):
            failed = self._first_failure(evaluation)
            if failed is None:
                return Proof("requirements", summary)
        if form.is_rounded:
            evaluation = self._bound(form.stored, tolerance)
            failed = self._first_failure(evaluation)
        if failed is not None:
            from certlang.families.declared.witness import refutation

            found = refutation(failed, evaluation)
            if definition.precision:
                found.hint = _PRECISION_HINTS[form.is_rounded]
            elif self._can_repair and float(found.facts.get("misses_by", 1)) < _ROUNDING:
                found.hint = "this may be rounding: `certlang repair` finds a valid answer nearby"
            return found
        caveat = f"approximate: equations hold to a relative error of 10^-{tolerance.digits}"
        if not form.tolerant:
            message = f"the decimals are {caveat}, but not exactly"
            hint = "give the exact values; only `verify` and `grade` accept this tolerance"
            raise Undecided("approximate", message, hint)
        form.evaluation = evaluation
        self.objective(form)  # which may use `near` too
        return Proof("requirements", summary, caveat=caveat if tolerance.was_used else None)

    @blaming_the_answer()
    def violations(self, form: Any) -> list[Violations]:
        from certlang.families.declared.counting import violations

        return violations(form.evaluation)

    @property
    def _can_repair(self) -> bool:
        return self.definition.function_parameters("repaired") is not None

    def repairs(self, form: Any) -> Sequence[Callable[[Fraction], Value]]:
        """The file's `repaired(margin)`, if it has one."""
        if not self._can_repair:
            return ()
        evaluation = self._bound(form.stored)

        def repaired(margin: Fraction) -> Value:
            with evaluation.blaming(self.definition.bindings["repaired"]):
                return evaluation.declared("repaired")(margin)

        return (repaired,)

    @blaming_the_answer()
    def greedy(self, candidates: Value, start: Value) -> Set:
        """Each larger set is tested whole: a family file has no way to test one new member."""

        def passes(members: list[Value]) -> bool:
            try:
                answer = self.coerce(make_set(members))
            except Malformed as stop:
                message = f"`greedy` tries each set on its way as an answer, and {stop}"
                raise Malformed("no-greedy", message) from None
            return self._first_failure(answer.evaluation) is None

        kept, kind = list(listed(start)), self.answer_type
        holds_sets = isinstance(kind, Items) and isinstance(kind.item, Items) and kind.item.is_set
        for candidate in listed(candidates):
            is_orbit = isinstance(candidate, Form) and not holds_sets  # taken whole or not at all
            offered = list(listed(candidate)) if is_orbit else [candidate]
            if accounted(passes, kept + offered):
                kept += offered
        return make_set(kept)

    @blaming_the_answer()
    def objective(self, form: Any) -> Exact | None:
        if self.definition.objective is None:
            return None
        node = self.definition.objective.expressions[0]
        value = form.evaluation.value(node)
        if isinstance(value, bool) or not isinstance(value, (int, Fraction, Irrational)):
            raise self.definition.fault(f"the objective is {kind_of(value)}, not a number", node)
        return value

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
        """A certificate that builds the reference solution, once that has passed the test."""
        self.solution()
        return self.untested_certificate()

    def untested_certificate(self) -> str:
        """The file's `solution`, with the bindings that it needs and their comments."""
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


def _are_integers(values: Iterable[Value]) -> bool:
    return all(type(value) is int for value in values)


def _problem(definition: Definition, params: tuple[tuple[str, Value], ...]) -> DeclaredFamily:
    return DeclaredFamily(definition, tuple(complete(definition, dict(params)).items()))


def _answer_type(problem: DeclaredFamily) -> Type:
    return type_of(problem.definition.given.expressions[0], problem._evaluation())


# A search loop names the same problem each time.
_remembered_problem = remembered("reading the problem")(_problem)
_remembered_type = remembered("reading the problem")(_answer_type)


def _comments_before(text: str, start: int) -> list[str]:
    *lines, indent = text[:start].split("\n")
    comments: list[str] = []
    while lines and not indent and lines[-1].startswith("#"):
        comments.insert(0, lines.pop())
    return comments
