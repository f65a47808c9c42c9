"""Finds the values at which a requirement fails, by taking its condition apart."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

from certlang.algebra.decimals import decimal_text, exact_text
from certlang.families.declared.conditions import (
    at_failures,
    builtin_call,
    loop_variables,
    shortfall,
    tuple_of,
    value_of,
)
from certlang.families.declared.evaluation import Evaluation
from certlang.interpreter.operators import truth
from certlang.problems.digits import leading_digits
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
    Keyword,
    Logical,
    Name,
    Node,
    Starred,
    Unary,
)
from certlang.values.containers import iterate, keyed
from certlang.values.text import cut, in_series, show
from certlang.values.types import Collection, Irrational, Stream, Value

_SHOWN = 60
_DIGITS = 17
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
    if places := search.facts.get("indices"):
        noun = "entry" if len(places) == 1 else "entries"
        details += f" ({noun} {in_series(list(map(str, places)))})"
    facts = {"requirement": words, **search.facts}
    return Refutation("requirement", f'the requirement "{words}" fails{details}', facts=facts)


def _fact(value: Value) -> Value:
    text = show(value, _LONGEST_FACT)
    return cut(text, 200) if len(text) == _LONGEST_FACT else value


def _equations(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {_brief(value)}" for name, value in values.items())


def _brief(value: Value) -> str:
    """Data from a search are decimals, and are known to their author in that form."""
    if isinstance(value, (list, tuple)) and 0 < len(value) <= 4 and any(map(_is_unwieldy, value)):
        return f"({', '.join(map(_brief, value))})"
    return leading_digits(value, _DIGITS) if _is_unwieldy(value) else show(value, _SHOWN)


def _is_unwieldy(value: Value) -> bool:
    if isinstance(value, Fraction):
        return value.denominator >= 1000
    return isinstance(value, Irrational) and len(exact_text(value) or " " * _SHOWN) > _SHOWN // 2


def _plain(entry: Value) -> Value:
    """A pattern such as `(x, y)` matches a list and a tuple alike."""
    return tuple(map(_plain, entry)) if isinstance(entry, (list, tuple)) else entry


class _Search:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.phrases: list[str] = []
        self.facts: dict[str, Any] = {"values": {}}

    def explain(self, node: Node, wanted: bool, local: dict[str, Value]) -> None:
        """Say why the truth of a node is not the wanted one, given the loop variables so far."""
        called, argument = builtin_call(node, self.evaluation)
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
            if isinstance(node, Compare) and wanted:
                self._shortfall(node, local)

    def _label(self, node: Node) -> str:
        return cut(self.evaluation.definition.quote(node), _SHOWN)

    def _value(self, node: Node, local: Mapping[str, Value]) -> Value:
        return value_of(node, self.evaluation, local)

    def _note(self, label: str, value: Value) -> None:
        is_plain = not callable(value) and not isinstance(value, (Stream, Collection))
        if is_plain and label not in self.facts["values"] and label != show(value):
            self.facts["values"][label] = _fact(value)
            self.phrases.append(_equations({label: value}))

    def _counterexample(self, loop: Comprehension, wanted: bool, local: dict[str, Value]) -> None:
        names = loop_variables(loop)
        failures = at_failures(tuple_of(names), loop, wanted)
        with self.evaluation.blaming(loop):
            found = dict(zip(names, next(iterate(self._value(failures, local))), strict=True))
        for name, value in found.items():
            self._note(name, value)
        for clause in loop.clauses:
            if isinstance(clause, For):
                self._locate(clause, local | found)
        self.explain(loop.element, wanted, local | found)

    def _locate(self, clause: For, local: dict[str, Value]) -> None:
        """Note the places of the entries of a listed answer that a loop has stopped at."""
        match clause.iterable:
            case Name(name):
                targets = [clause.target]
            case Call(Name("combinations" | "permutations"), [Name(name), _]) if isinstance(
                clause.target, Display
            ):
                targets = clause.target.items
            case _:
                return
        definition = self.evaluation.definition
        if name in local or name not in definition.targets(definition.given):
            return
        entries = self._value(Name(name), {})
        if not isinstance(entries, list) or any(isinstance(t, Starred) for t in targets):
            return
        places = self.facts.setdefault("indices", [])
        for target in targets:
            entry = _plain(self._value(target, local))
            alike = (i for i, each in enumerate(entries) if _plain(each) == entry)
            places += islice((i for i in alike if i not in places), 1)

    def _shortfall(self, node: Compare, local: dict[str, Value]) -> None:
        """A near miss says how near: its two sides may agree in every digit that is shown."""
        sides = [self._value(part, local) for part in node.operands]
        are_numbers = all(isinstance(side, (int, Fraction, Irrational)) for side in sides)
        gap = shortfall(Compare(list(map(Constant, sides)), node.operators))
        if gap is None or not are_numbers or not (amount := self._value(gap, {})) > 0:
            return
        text = decimal_text(amount, 3)
        self.facts.setdefault("misses_by", text)
        if not all(isinstance(side, int) and abs(side) < 10**6 for side in sides):
            self.phrases.append(f"a miss by {text}")

    def _repeat(self, items: Node, local: dict[str, Value]) -> None:
        label, names = "the value", ["place"]
        with self.evaluation.blaming(items):
            if isinstance(items, Comprehension):
                label, names = self._label(items.element), loop_variables(items)
                pair = Display("tuple", [tuple_of(names), items.element])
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
