"""Counts how often each requirement fails, so that a near miss can be told from rubbish."""

from __future__ import annotations

from fractions import Fraction

from certlang.families.declared.conditions import (
    at_failures,
    builtin_call,
    helper,
    shortfall,
    value_of,
)
from certlang.families.declared.evaluation import Evaluation
from certlang.problems.verdict import Violations
from certlang.runtime.errors import FamilyFault, Undecided
from certlang.syntax.tree import Binary, Comprehension, Constant, Logical, Node, Unary
from certlang.syntax.tree import Conditional as Choice
from certlang.values.types import Irrational, Value


def violations(evaluation: Evaluation) -> list[Violations]:
    """Each requirement that fails. One that relies on an earlier failed one may have no count."""
    found = []
    for clause in evaluation.definition.clauses("require"):
        condition, words = clause.expressions[0], evaluation.definition.message(clause)
        count, worst = _measures(condition, True, evaluation)
        times = _tried(_when_failed(count, condition, True), evaluation)
        if times != 0:
            gap = _tried(worst, evaluation) if times else None
            found.append(Violations(words, times, _as_float(gap)))
    return found


def _as_float(gap: Value) -> float | None:
    is_number = issubclass(type(gap), (int, Fraction, Irrational))
    return float(gap) if is_number and 0 < gap < 10**300 else None


def _tried(node: Node | None, evaluation: Evaluation) -> Value:
    try:
        return node and value_of(node, evaluation, {})
    except (FamilyFault, Undecided):
        return None


def _when_failed(count: Node, condition: Node, wanted: bool) -> Node:
    zero = Constant(0)
    return Choice(zero, condition, count) if wanted else Choice(count, condition, zero)


def _measures(node: Node, wanted: bool, evaluation: Evaluation) -> tuple[Node, Node | None]:
    """For a condition that has failed: the number of its failures, and the worst shortfall."""
    called, argument = builtin_call(node, evaluation)
    if isinstance(node, Unary) and node.operator == "not":
        return _measures(node.operand, not wanted, evaluation)
    if called == ("all" if wanted else "any") and isinstance(argument, Comprehension):
        count, gap = _measures(argument.element, wanted, evaluation)
        worst = gap and helper("max", at_failures(gap, argument, wanted))
        return helper("sum", at_failures(count, argument, wanted)), worst
    if called == "distinct" and argument and wanted:
        return Binary(helper("len", argument), "-", helper("len", helper("set", argument))), None
    gap = shortfall(node) if wanted else None
    if gap is None and isinstance(node, Logical) and (node.operator == "and") == wanted:
        # The right side may rely on the left, so it is counted only where that holds.
        left, right = (_measures(side, wanted, evaluation)[0] for side in (node.left, node.right))
        return (Choice(right, node.left, left) if wanted else Choice(left, node.left, right)), None
    return Constant(1), gap
