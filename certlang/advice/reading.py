"""A failed certificate as a syntax tree, and the questions that advice asks of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from certlang.families import BUILT_IN, family_class, make_problem
from certlang.interpreter.program import run_certificate
from certlang.problems.family import Family
from certlang.problems.verdict import Verdict
from certlang.runtime.budget import charge
from certlang.runtime.errors import Span
from certlang.syntax import tree
from certlang.syntax.parse import parse_certificate
from certlang.syntax.tree import Node
from certlang.values.text import cut
from certlang.values.types import Value

_NODE_STEPS = 2000
_WHAT = "explaining the verdict"


class Reading:
    def __init__(self, verdict: Verdict, span: Span) -> None:
        self.verdict, self.span, self.text = verdict, span, span.text
        name = (verdict.problem or "").partition("(")[0]
        # A certificate that failed to run has no family yet, but its problem line is known.
        self.description = family_class(name) if name in BUILT_IN else Family
        self.params = verdict.family.params if verdict.family else {}
        self.answer_type = self.description.answer.given(self.params) if name in BUILT_IN else None

    @cached_property
    def statements(self) -> list[Node]:
        statements = parse_certificate(self.text)
        return [node for node in statements if not isinstance(node, (tree.Problem, tree.Expect))]

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for statement in self.statements for node in walk(statement)]

    @cached_property
    def answer(self) -> tree.Answer:
        """There is one if the verdict has a family."""
        return next(node for node in self.statements if isinstance(node, tree.Answer))

    @cached_property
    def value(self) -> Value:
        """The answer as the certificate gave it, before its family read it."""
        return run_certificate(self.text, make_problem, self.verdict.family).answer

    @cached_property
    def variables(self) -> set[str]:
        """The names that some loop or function binds."""
        loops = [node.target for node in self.nodes if isinstance(node, tree.For)]
        parameters = [node.name for node in self.nodes if isinstance(node, tree.Parameter)]
        return {*parameters, *(name.name for loop in loops for name in tree.bound_names(loop))}

    def around(self) -> list[Node]:
        """The nodes that hold the verdict's place, innermost first."""
        start, stop = self.span.start, self.span.stop
        return [node for node in reversed(self.nodes) if node.start <= start and stop <= node.stop]

    def meaning(self, node: Node) -> Node:
        """What a name stands for, if it is bound just once; any other node as it is."""
        name = name_of(node)
        charge(_NODE_STEPS * len(self.statements), _WHAT)
        bindings = [s for s in self.statements if name in map(name_of, tree.bound_names(s))]
        match bindings:
            case [tree.Binding(tree.Name(), value)]:
                return value
        return node

    def calls(self, *names: str) -> list[tree.Call]:
        return [
            node for node in self.nodes if isinstance(node, tree.Call) and called(node) in names
        ]

    def operations(self, *symbols: str) -> list[tree.Binary]:
        return [n for n in self.nodes if isinstance(n, tree.Binary) and n.operator in symbols]

    def source(self, node: Node) -> str:
        """The text of a node, short enough for a message."""
        return cut(" ".join(self.text[node.start : node.stop][:400].split()), 40)

    def cite(self, node: Node) -> str:
        return f"`{self.source(node)}` on line {Span(self.text, node.start, node.stop).line}"

    def evaluate(self, expression: str) -> Value:
        """The value of an expression in the place of the answer."""
        before, after = self.text[: self.answer.start], self.text[self.answer.stop :]
        text = f"{before}answer {expression} {after}"
        return run_certificate(text, make_problem, self.verdict.family).answer


def walk(node: Node) -> Iterator[Node]:
    for part in tree.walk(node):
        charge(_NODE_STEPS, _WHAT)
        yield part


def name_of(node: Node) -> str | None:
    return node.name if isinstance(node, tree.Name) else None


def called(node: Node) -> str | None:
    """The name of the function, if this is a call with arguments."""
    return name_of(node.function) if isinstance(node, tree.Call) and node.arguments else None


def operator_of(node: Node) -> str | None:
    return node.operator if isinstance(node, tree.Binary) else None
