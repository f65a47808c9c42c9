"""Runs the expressions of a family file. A binding runs when something first needs it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from certlang.families.declared.reading import UNPACKED, Definition
from certlang.interpreter.compile import compile_node
from certlang.interpreter.scope import Scope
from certlang.problems.answer_type import AnswerStop
from certlang.runtime.errors import Invalid, Malformed, Undecided
from certlang.syntax.tree import Clause, Constant, Name, Node
from certlang.values.containers import listed
from certlang.values.types import Value, kind_of


class Evaluation:
    """A scope of its own: the family sees none of a certificate's names."""

    def __init__(self, definition: Definition, given: Mapping[str, Value]) -> None:
        self.definition = definition
        self._scope = Scope(definition.text)
        self._scope.names.update(given)
        self._done: set[Node] = set()
        self.bind = self._scope.bind
        self.names = self._scope.names

    @contextmanager
    def blaming(self, node: Node) -> Iterator[None]:
        """The answer has its type, so what cannot be evaluated is the fault of the family."""
        try:
            yield
        except (Malformed, Invalid) as stop:
            raise self.definition.blame(stop, node) from None
        except Undecided as stop:
            if stop.span and stop.span.text is self.definition.text:
                stop.span = None  # a verdict points into the answer
            raise

    def value(self, node: Node, once: bool = False) -> Value:
        """With `once`, the node is not from the file, and nothing about it is kept."""
        if isinstance(node, Constant):
            return node.value
        if isinstance(node, Name) and type(self.names.get(node.name)) is int:
            return self.names[node.name]
        definition = self.definition
        with self.blaming(node):
            code = compile_node(node, definition.text) if once else definition.code(node)
            needs = definition.needs(code) if once else definition.needs_of(node)
            waiting = [binding for binding in needs if binding not in self._done]
            if waiting:
                codes = [definition.code(binding) for binding in waiting]
                self._scope.check(codes)
                for binding in codes:
                    self._scope.run(binding)
                self._done.update(waiting)
            return self._scope.evaluate(code)

    def declared(self, name: str) -> Value:
        """The value of a name that the file binds, such as `picture`, or None if it has none."""
        binding = self.definition.bindings.get(name)
        if binding is None:
            return None
        return self.value(Name(name, start=binding.start, stop=binding.stop), once=True)

    def holds(self, clause: Clause) -> bool:
        """The condition of a `require` or an `assume`."""
        node = clause.expressions[0]
        value = self.value(node)
        if not isinstance(value, bool):
            message = f"a condition must be True or False, but this is {kind_of(value)}"
            raise self.definition.fault(f"{message} (is `all(...)` missing?)", node)
        return value

    def members(self, node: Node) -> Sequence[Value]:
        values = self.value(node)
        with self.blaming(node):
            return values if isinstance(values, range) else listed(values)

    def unpack(self, clause: Clause, value: Value) -> dict[str, Value]:
        """Bind the names after `given`, `vary` or `ladder`, and give their values."""
        if isinstance(clause.target, Name):
            self.bind(clause.target.name, value)
        else:
            self.bind(UNPACKED, value)
            with self.blaming(clause):
                self._scope.run(self.definition.code(clause))
        return {name: self.names[name] for name in self.definition.targets(clause)}


@contextmanager
def blaming_the_answer() -> Iterator[None]:
    """Let out a stop that came from the answer's own code."""
    try:
        yield
    except AnswerStop as carried:
        raise carried.stop from None
