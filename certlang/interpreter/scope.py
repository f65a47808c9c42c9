"""The names of a certificate or a family file, and the running of its statements."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from certlang.interpreter import builtins, prelude
from certlang.interpreter.compile import Code, compile_node
from certlang.interpreter.depth import descend
from certlang.interpreter.functions import builtin
from certlang.interpreter.resolve import Grip, Pending, Use, rebound, unknown_name, used_too_early
from certlang.runtime.budget import Budget, current, off_the_clock
from certlang.runtime.errors import Span, Stop
from certlang.syntax.tree import Node
from certlang.values.form import Form
from certlang.values.packed import unpacked
from certlang.values.types import Packed, Set, Value

Borrows = Callable[[str], None]
"""Hears of each built-in or name of the prelude that a text takes, and may refuse it."""


@cache
def _compiled(definition: Node) -> Code:
    """A definition of the prelude is kept between checks, so it is not charged to any."""
    with off_the_clock(), Budget():
        return compile_node(definition, None)


class Scope:
    """Looks a name up among its own, then among the built-ins, and then in the prelude."""

    def __init__(self, text: str | None = None, borrows: Borrows | None = None) -> None:
        self.text, self._borrows = text, borrows
        self.names: dict[str, Value] = {}
        self._pending: dict[str, Pending] = {}
        self._upcoming: set[str] = set()
        self._prelude: Scope | None = None

    def bind(self, name: str, value: Value) -> None:
        if isinstance(value, (Set, Packed, Form)) and value.name is None:
            value.name = name
        self.names[name] = value
        if name in self._pending:
            self._pending.pop(name).value = value

    def evaluate(self, expression: Node | Code) -> Value:
        return unpacked(self.run(expression))

    def run(self, statement: Node | Code) -> Value:
        """Bind the names of a statement; or give the value of an expression, perhaps packed."""
        code = statement if isinstance(statement, Code) else compile_node(statement, self.text)
        budget = current()
        try:
            budget.charge(3000 + code.steps, "evaluating")
            frame: list[Value] = [None] * code.size
            for use in code.uses:
                frame[use.slot] = self._fetch(use, code)
            result = descend(code.run, frame, code.frames, budget)
        except Stop as error:
            error.span = error.span or code.span
            raise
        for name, slot, _ in code.binds:
            self.bind(name, frame[slot])
        return result

    def _fetch(self, use: Use, code: Code) -> Value:
        name = use.name
        if not (use.grip and name == code.defines):
            if name in self.names:
                return self.names[name]
            if (found := builtin(name)) is not None:
                return self._borrowed(use, found)
            if not (use.grip and name in self._upcoming) and self._sees_in_prelude(name):
                return self._borrowed(use, self._from_prelude(name))
            if not use.grip:
                raise unknown_name(name, use.span, self._known())
        return self._pending.setdefault(name, Pending(name))

    def _borrowed(self, use: Use, value: Value) -> Value:
        if self._borrows is not None:
            try:
                self._borrows(use.name)
            except Stop as error:
                error.span = error.span or use.span
                raise
        return value

    def _sees_in_prelude(self, name: str) -> bool:
        return name in prelude.sources() and (self._prelude is self or not name.startswith("_"))

    def _from_prelude(self, name: str) -> Value:
        if self._prelude is None:
            self._prelude = Scope()
            self._prelude._prelude = self._prelude
        library = self._prelude
        if name in library._upcoming and name not in library.names:  # two that call each other
            return library._pending.setdefault(name, Pending(name))
        if name not in library.names:
            library._upcoming.add(name)
            library.run(_compiled(prelude.definition(name)))
        return library.names[name]

    def _known(self) -> Iterator[str]:
        yield from (name for name in prelude.sources() if not name.startswith("_"))
        yield from (*builtins.names(), *self._upcoming, *self.names)

    def check(self, codes: Sequence[Code]) -> None:
        """Before anything runs, refuse a name that is unknown, or that may not be bound again."""
        last = {name: place for place, code in enumerate(codes) for name, _, _ in code.binds}
        self._upcoming.update(last)
        bound = set(self.names)
        gripped: dict[str, Span | None] = {}
        awaited: dict[str, Span | None] = {}
        for place, code in enumerate(codes):
            for name, _, grip, span in code.uses:
                if grip and name == code.defines:
                    continue
                is_present = name in bound or builtin(name) is not None
                is_later = last.get(name, -1) >= place
                if is_present or (grip and is_later):
                    if grip is Grip.LASTING:
                        (gripped if is_present else awaited).setdefault(name, span)
                elif not self._sees_in_prelude(name):
                    if is_later:
                        raise used_too_early(name, span)
                    raise unknown_name(name, span, self._known())
            for name, _, span in code.binds:
                if name in gripped:
                    raise rebound(name, span, gripped[name])
                if name in awaited:
                    gripped[name] = awaited.pop(name)
                bound.add(name)
