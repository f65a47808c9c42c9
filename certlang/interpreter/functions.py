"""Functions as values: those written in the language, and built-in ones."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from certlang.interpreter.context import accounted
from certlang.interpreter.depth import descend
from certlang.runtime.budget import current
from certlang.runtime.errors import Malformed
from certlang.values.text import counted, cut, show
from certlang.values.types import Stream, Value, kind_of
from certlang.vectorize.wide import (
    SPECIAL_TYPES,
    WIDE_TYPES,
    Replay,
    Selection,
    Wide,
    selected,
    sequence,
    unpacked,
)

Frame: TypeAlias = list[Value]
Run: TypeAlias = Callable[[Frame], Value]
Keywords: TypeAlias = Mapping[str, Value]

_CALL_STEPS = 1600


class Body(NamedTuple):
    """A compiled function. Its parameters fill the first slots of its frame."""

    name: str
    parameters: tuple[str, ...]
    rest: int | None  # the place of *rest; parameters after it are given by name
    run: Run
    steps: int
    frames: int


class Function:
    __slots__ = ("body", "count", "defaults", "template")
    kind = "a function"

    def __init__(self, body: Body, template: Frame, defaults: Keywords) -> None:
        self.body, self.template, self.defaults = body, template, defaults
        self.count = len(body.parameters) if body.rest is None else -1

    @property
    def arity(self) -> int:
        """The number of arguments that must be given by position."""
        positional = self.body.parameters[: self.body.rest]
        return sum(name not in self.defaults for name in positional)

    def __repr__(self) -> str:
        return f"<function {self.body.name}>"

    def __call__(self, *arguments: Value, **keywords: Value) -> Value:
        result = self.apply(arguments, keywords)
        return unpacked(result) if type(result) in SPECIAL_TYPES else result

    def apply(self, arguments: Sequence[Value], keywords: Keywords) -> Value:
        body, budget = self.body, current()
        budget.charge(body.steps, "calling a function")
        if keywords or len(arguments) != self.count:
            arguments = self._matched(arguments, keywords)
        frame = self.template.copy()
        frame[: len(arguments)] = arguments
        return descend(body.run, frame, body.frames, budget)

    def _matched(self, arguments: Sequence[Value], keywords: Keywords) -> list[Value]:
        names, rest = self.body.parameters, self.body.rest
        current().charge(1500 + 200 * len(names) + 50 * len(arguments), "calling a function")
        given = dict(zip(names[:rest], arguments, strict=False))
        if rest is not None:
            given[names[rest]] = sequence(tuple, arguments[rest:])
        elif len(arguments) > len(names):
            raise self._refusal(
                f"takes {counted(len(names), 'argument')}, but got {len(arguments)}"
            )
        for name in keywords:
            if name in given or name not in names:
                fault = "got two values for" if name in given else "has no parameter"
                raise self._refusal(f"{fault} `{cut(name)}`")
        given = {**self.defaults, **given, **keywords}
        for name in names:
            if name not in given:
                spread = len(arguments) == 1 and isinstance(arguments[0], (tuple, list))
                hint = "to pass the entries of x as the arguments, write f(*x)" if spread else None
                raise self._refusal(f"needs a value for `{cut(name)}`", hint)
        return [given[name] for name in names]

    def _refusal(self, fault: str, hint: str | None = None) -> Malformed:
        call = cut(f"{self.body.name}({', '.join(self.body.parameters)})")
        return Malformed("bad-call", f"`{call}` {fault}", hint)


class WideFunction(Wide):
    """A function that uses columns."""

    def __init__(self, function: Function, rows: int) -> None:
        self.function, self.rows = function, rows

    def take(self, selection: Selection) -> WideFunction:
        old = self.function
        function = Function(old.body, selected(old.template, selection), old.defaults)
        return WideFunction(function, selection.rows)


class Builtin:
    __slots__ = ("function", "name", "takes_packed")
    kind = "a function"

    def __init__(self, name: str, function: Callable[..., Value]) -> None:
        self.name, self.function = name, function
        module = function.__module__ or ""
        self.takes_packed = module.endswith(".forms") or hasattr(function, "takes_packed")

    def __repr__(self) -> str:
        return f"<function {self.name}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Builtin) and self.function is other.function

    def __hash__(self) -> int:
        return hash(self.name)

    def __call__(self, *arguments: Value, **keywords: Value) -> Value:
        return unpacked(call(self, arguments, keywords))


Shortcut: TypeAlias = Callable[[Builtin, Sequence[Value], Keywords], Value]
# These always make a new stream. Others, such as `first`, may hand back one that they were given.
_WITH_RECIPES = frozenset(
    {"product", "zip", "enumerate", "permutations", "combinations", "combinations_with_replacement"}
)
SHORTCUTS: dict[str, Shortcut] = {}
"""Built-ins that can use columns, by name. A shortcut may decline with NotImplemented."""


def call(function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if type(function) is Function:
        return function.apply(arguments, keywords)
    if type(function) is WideFunction:
        return function.function.apply(arguments, keywords)
    return accounted(_call_python, function, arguments, keywords)


def _call_python(function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    current().charge(_CALL_STEPS + 30 * len(arguments), "calling a function")
    is_builtin = type(function) is Builtin
    values = (*arguments, *keywords.values()) if keywords else arguments
    has_special = not SPECIAL_TYPES.isdisjoint(map(type, values))
    if has_special and not WIDE_TYPES.isdisjoint(map(type, values)):
        from certlang.vectorize.wide_builtins import call_on_columns

        return call_on_columns(function, arguments, keywords)
    if is_builtin and function.name in SHORTCUTS and arguments:
        result = SHORTCUTS[function.name](function, arguments, keywords)
        if result is not NotImplemented:
            return result
    given = arguments
    if has_special and not (is_builtin and function.takes_packed):
        arguments = [unpacked(argument) for argument in arguments]
        keywords = {name: unpacked(value) for name, value in keywords.items()}
    result = call_plainly(function, arguments, keywords)
    if type(result) is Stream and is_builtin and function.name in _WITH_RECIPES:
        result.recipe = function.name, given, dict(keywords)
    return result


def call_plainly(function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    python = function.function if type(function) is Builtin else function
    try:
        return python(*arguments, **keywords)
    except TypeError:
        _explain(function, python, arguments, keywords)
        raise


def _explain(
    function: Value, python: Value, arguments: Sequence[Value], keywords: Keywords
) -> None:
    """Raise Malformed if the call itself was at fault, and not the function's code."""
    import inspect

    if type(function) in WIDE_TYPES:
        raise Replay
    if not callable(python):
        hint = "a bracket after a value calls it, even on the next line: is a * or a comma missing?"
        if isinstance(python, (tuple, list, dict)):
            hint = "index with square brackets; between two tuples, put a comma"
        message = f"{show(python, 40)} is {kind_of(python)}, not a function"
        raise Malformed("not-a-function", message, hint) from None
    try:
        inspect.signature(python).bind(*arguments, **keywords)
    except TypeError as error:
        name, usage = show(function, 40), ""
        if type(function) is Builtin:
            name, usage = function.name, (python.__doc__ or "").strip().partition("\n")[0]
        message = cut(f"`{name}`: {error}", 200)
        raise Malformed("bad-call", message, f"write {usage}" if usage else None) from None
