"""Functions as values: those written in the language, and built-in ones."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from certlang.interpreter import builtins
from certlang.interpreter.comprehensions import Generated
from certlang.interpreter.context import accounted, context
from certlang.interpreter.depth import descend
from certlang.interpreter.engine import engine, is_long, is_on, sequence
from certlang.interpreter.resolve import Frame, Run
from certlang.interpreter.views import View
from certlang.interpreter.wide import WIDE_TYPES
from certlang.runtime.budget import current
from certlang.runtime.errors import Malformed
from certlang.values.packed import SPECIAL_TYPES, unpacked
from certlang.values.text import counted, cut, show
from certlang.values.types import Collection, Dict, List, Set, Stream, Value, Vec, kind_of

Keywords: TypeAlias = Mapping[str, Value]

_CALL_STEPS = 1600
_SINGLE_VALUES = frozenset({int, bool, str, Fraction})
_LISTED = frozenset({tuple, Vec, List, View, Set, Dict, range, Stream})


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
        result = descend(body.run, frame, body.frames, budget)
        if type(result) is not int and type(result) is not bool:
            context().sample(budget, result)
        return result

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


class Builtin:
    __slots__ = ("function", "name", "takes_packed")
    kind = "a function"

    def __init__(self, name: str, function: Callable[..., Value]) -> None:
        self.name, self.function = name, function
        is_form = name in builtins.TOPICS["forms"].split()
        self.takes_packed = is_form or hasattr(function, "takes_packed")

    def __repr__(self) -> str:
        return f"<function {self.name}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Builtin) and self.function is other.function

    def __hash__(self) -> int:
        return hash(self.name)

    def __call__(self, *arguments: Value, **keywords: Value) -> Value:
        return unpacked(call(self, arguments, keywords))


@cache
def _builtin_function(name: str) -> Builtin:
    return Builtin(name, builtins.lookup(name))


def builtin(name: str) -> Value:
    """The built-in function or constant of this name, or None."""
    found = builtins.lookup(name)
    return _builtin_function(name) if callable(found) else found


def call(function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if type(function) is Function:
        return function.apply(arguments, keywords)
    if type(function) in WIDE_TYPES:
        return engine().call(function, arguments, keywords)
    return accounted(_call_python, function, arguments, keywords)


def _call_python(function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    current().charge(_CALL_STEPS + 30 * len(arguments), "calling a function")
    values = (*arguments, *keywords.values()) if keywords else arguments
    kinds = set(map(type, values))
    if not WIDE_TYPES.isdisjoint(kinds):
        return engine().call(function, arguments, keywords)
    is_builtin = type(function) is Builtin
    is_long_one = _is_long_to_map if Function in kinds else _may_be_long
    if is_builtin and not kinds <= _SINGLE_VALUES and any(map(is_long_one, arguments[:2])):
        result = engine().on_long(function.name, arguments, keywords)
        if result is not NotImplemented:
            return result
    if not SPECIAL_TYPES.isdisjoint(kinds) and not (is_builtin and function.takes_packed):
        arguments = [unpacked(argument) for argument in arguments]
        keywords = {name: unpacked(value) for name, value in keywords.items()}
    return call_plainly(function, arguments, keywords)


def _may_be_long(value: Value) -> bool:
    if type(value) is Generated:
        return value.may_be_long()
    return is_on() if type(value) in SPECIAL_TYPES else type(value) in _LISTED and is_long(value)


def _is_long_to_map(value: Value) -> bool:
    """A form answers `len` and the like unlisted, so only a function makes its columns useful."""
    return is_long(value) if isinstance(value, Collection) else _may_be_long(value)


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
