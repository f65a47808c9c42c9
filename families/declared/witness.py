"""Finds the values at which a requirement fails, by taking its condition apart."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from certlang.families.declared.evaluation import Evaluation
from certlang.interpreter.operators import truth
from certlang.problems.verdict import Refutation
from certlang.runtime.errors import FamilyFault, Undecided
from certlang.syntax.tree import (
    Call,
    Clause,
    Compare,
    Comprehension,
    Constant,
    Display,
    For,
    If,
    Keyword,
    Lambda,
    Logical,
    Name,
    Node,
    Parameter,
    Starred,
    Unary,
    bound_names,
)
from certlang.values.containers import iterate, keyed
from certlang.values.text import cut, show
from certlang.values.types import Collection, Irrational, Stream, Value

_SHOWN = 60
_FLOAT_RANGE = 10**300
_LONGEST_FACT = 20_000


def refutation(requirement: Clause, evaluation: Evaluation) -> Refutation:
    search = _Search(evaluation)
    try:
        search.explain(requirement.expressions[0], True, {})
    except (Undecided, FamilyFault):
        # The requirement has failed all the same. A part that it never reached may have no value.
        search.phrases = search.phrases or ["its values could not be worked out"]
    words = evaluation.definition.message(requirement)
    details = f": {', '.join(search.phrases)}" if search.phrases else ""
    facts = {"requirement": words, **search.facts}
    return Refutation("requirement", f'the requirement "{words}" fails{details}', facts=facts)


def _fact(value: Value) -> Value:
    text = show(value, _LONGEST_FACT)
    return cut(text, 200) if len(text) == _LONGEST_FACT else value


def _equations(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {_brief(value)}" for name, value in values.items())


def _brief(value: Value) -> str:
    text = show(value, _SHOWN)
    is_unwieldy = isinstance(value, (Fraction, Irrational)) and len(text) > _SHOWN // 2
    if is_unwieldy and Fraction(1, _FLOAT_RANGE) < abs(value) < _FLOAT_RANGE:
        return f"about {float(value):.12g}"
    return text


class _Search:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.phrases: list[str] = []
        self.facts: dict[str, Any] = {"values": {}}

    def explain(self, node: Node, wanted: bool, local: dict[str, Value]) -> None:
        """Say why the truth of a node is not the wanted one, given the loop variables so far."""
        called, argument = self._call(node)
        if isinstance(node, Unary) and node.operator == "not":
            self.explain(node.operand, not wanted, local)
        elif isinstance(node, Logical):
            for side in (node.left, node.right):
                if truth(self._value(side, local)) != wanted:
                    self.explain(side, wanted, local)
                    if (node.operator == "and") == wanted:
                        break
        elif called == ("all" if wanted else "any") and isinstance(argument, Comprehension):
            self._counterexample(argument, wanted, local)
        elif called == "distinct" and argument and wanted:
            self._repeat(argument, local)
        elif isinstance(node, (Compare, Call)):
            for part in node.operands if isinstance(node, Compare) else node.arguments:
                if not isinstance(part, (Constant, Starred, Keyword, Comprehension)):
                    self._note(self._label(part), self._value(part, local))

    def _call(self, node: Node) -> tuple[str | None, Node | None]:
        """The built-in and its argument, if the node is a call with one."""
        if isinstance(node, Call) and isinstance(node.function, Name) and len(node.arguments) == 1:
            name = node.function.name
            if not self.evaluation.definition.declares(name):
                return name, node.arguments[0]
        return None, None

    def _label(self, node: Node) -> str:
        return cut(self.evaluation.definition.quote(node), _SHOWN)

    def _value(self, node: Node, local: Mapping[str, Value]) -> Value:
        function = Lambda([Parameter(name) for name in local], node)
        with self.evaluation.blaming(node):
            return self.evaluation.value(function, once=True)(*local.values())

    def _note(self, label: str, value: Value) -> None:
        is_plain = not callable(value) and not isinstance(value, (Stream, Collection))
        if is_plain and label not in self.facts["values"] and label != show(value):
            self.facts["values"][label] = _fact(value)
            self.phrases.append(_equations({label: value}))

    def _counterexample(self, loop: Comprehension, wanted: bool, local: dict[str, Value]) -> None:
        names = _loop_variables(loop)
        fails = If(Unary("not", loop.element) if wanted else loop.element)
        failures = Comprehension("generator", _tuple_of(names), [*loop.clauses, fails])
        with self.evaluation.blaming(loop):
            found = dict(zip(names, next(iterate(self._value(failures, local))), strict=True))
        for name, value in found.items():
            self._note(name, value)
        self.explain(loop.element, wanted, local | found)

    def _repeat(self, items: Node, local: dict[str, Value]) -> None:
        label, names = "the value", ["place"]
        with self.evaluation.blaming(items):
            if isinstance(items, Comprehension):
                label, names = self._label(items.element), _loop_variables(items)
                pair = Display("tuple", [_tuple_of(names), items.element])
                rows = iterate(self._value(Comprehension("generator", pair, items.clauses), local))
            else:
                rows = (((i,), x) for i, x in enumerate(iterate(self._value(items, local))))
            seen: dict[Value, Value] = {}
            for place, item in rows:
                key = keyed([item], "looking for a repeat")[0]
                if key in seen:
                    break
                seen[key] = place
        one, other = (dict(zip(names, p, strict=True)) for p in (seen[key], place))
        self.facts["repeated"] = _fact(key)
        self.facts["at"] = [{name: _fact(x) for name, x in at.items()} for at in (one, other)]
        both = f"both at {_equations(one)} and at {_equations(other)}"
        self.phrases.append(f"{label} is {show(key, _SHOWN)} {both}")


def _loop_variables(loop: Comprehension) -> list[str]:
    targets = (clause.target for clause in loop.clauses if isinstance(clause, For))
    return list(dict.fromkeys(name.name for target in targets for name in bound_names(target)))


def _tuple_of(names: list[str]) -> Display:
    return Display("tuple", [Name(name) for name in names])
