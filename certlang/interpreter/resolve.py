"""Names to slots. A frame is a list, and a function copies in the values that it uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed, Span
from certlang.values.text import cut
from certlang.values.types import Value

Frame: TypeAlias = list[Value]
Run: TypeAlias = Callable[[Frame], Value]


class Grip(IntEnum):
    """How a name is used."""

    NOW = 0
    PASSING = 1  # by a lambda that is an argument of a call, and so is soon done with
    LASTING = 2  # by any other function: the name may not be bound again


class Use(NamedTuple):
    """A name that a statement takes from outside."""

    name: str
    slot: int
    grip: Grip
    span: Span | None


class Pending:
    """Stands for a name that a function uses, and that is bound only after the function is."""

    __slots__ = ("name", "value")
    value: Value

    def __init__(self, name: str) -> None:
        self.name = name

    def read(self) -> Value:
        try:
            return self.value
        except AttributeError:
            raise used_too_early(self.name, None) from None


class Slots:
    """The layout of the frame of a statement, a function or a comprehension."""

    def __init__(self, parent: Slots | None = None, grip: Grip = Grip.NOW) -> None:
        self.parent, self.grip = parent, grip
        self.size = 0
        self.bound: dict[str, int] = {}
        self.captures: dict[int, int] = {}  # a slot of the parent, and its copy here
        self.uses: dict[tuple[str, bool], Use] = {}  # only where there is no parent
        self.upcoming: set[str] = set()  # the names that a def has yet to bind
        self.pending: dict[str, int] = {}
        self.gripped: dict[str, Span | None] = {}

    def new(self) -> int:
        self.size += 1
        return self.size - 1

    def bind(self, name: str) -> int:
        self.bound[name] = slot = self.new()
        return slot

    def find(self, name: str, span: Span | None) -> int:
        owner, grip, inner = self, Grip.NOW, []
        while name not in owner.bound and owner.parent is not None:
            if grip and name in owner.upcoming:
                break
            inner.append(owner)
            owner, grip = owner.parent, max(grip, owner.grip)
        if len(inner) > 8:
            charge(500 * len(inner), "resolving names")
        slot = owner._slot(name, grip, span)
        for layout in reversed(inner):
            if slot not in layout.captures:
                layout.captures[slot] = layout.new()
            slot = layout.captures[slot]
        return slot

    def _slot(self, name: str, grip: Grip, span: Span | None) -> int:
        if grip is Grip.LASTING:
            self.gripped.setdefault(name, span)
        if name in self.bound:
            return self.bound[name]
        if self.parent is not None:
            if name not in self.pending:
                self.pending[name] = self.new()
            return self.pending[name]
        use = self.uses.get((name, bool(grip)))
        if use is None or grip > use.grip:
            use = self.uses[name, bool(grip)] = Use(
                name, use.slot if use else self.new(), grip, span
            )
        return use.slot


def rebound(name: str, span: Span | None, use: Span | None) -> Malformed:
    where = f"the function on line {use.line}" if use else "an earlier function"
    message = f"`{cut(name)}` cannot be bound again, because {where} uses it"
    return Malformed("rebound-name", message, "give the new value another name", span)


def used_too_early(name: str, span: Span | None) -> Malformed:
    hint = "move the line that binds it further up"
    return Malformed("unknown-name", f"`{cut(name)}` is used before it is bound", hint, span)


_NO_MODULES = "there are no modules: product, combinations, gcd, sqrt and the like are built in"
_EXACT = "every number is exact and finite"
_PYTHONS_OWN = {
    "isinstance issubclass type callable": "there are no tests of types: keep to one kind of value",
    "object super classmethod staticmethod property": "there are no classes: use tuples and dicts",
    "getattr setattr delattr hasattr vars dir": "there are no attributes: use a dict, and d[key]",
    "open input eval exec compile __import__ globals locals breakpoint help exit quit "
    "copyright credits license": "a certificate stands alone: write out all that it needs",
    "bytes bytearray memoryview": "there are no bytes: use a string, or a list of integers",
    "repr ascii format": "str(x) writes a value; for digits, there are digits(n, base) and bin(n)",
    "hash id": "values have no identity: compare them with ==",
    "complex": "there are no complex numbers: use pairs, or elements of a field GF(q)",
    "slice": "write the slice where it is used, as in x[a:b:c]",
    "aiter anext": "there are only plain generators: write iter or next",
    "NotImplemented Ellipsis": "for a missing value, write None",
}
_ELSEWHERE = {
    **dict.fromkeys(("itertools", "math", "functools", "np", "numpy", "sympy"), _NO_MODULES),
    **dict.fromkeys(("NaN", "nan", "inf", "Infinity", "float"), _EXACT),
    **dict.fromkeys(
        ("array", "zeros", "dot"), "vec(...) and matrix(...) make arrays, and `@` multiplies"
    ),
    **dict.fromkeys(("Z", "Zmod", "mod"), "for the integers modulo m, use 0..m-1 and `% m`"),
    "random": "nothing is random: give the values, or compute them from a seed of your own",
    "true": "write True",
    "false": "write False",
    "null": "write None",
    "from_iterable": "write chain(*collections)",
    "Fraction": "a / b is exact",
    "append": "values never change: L + [x] is a longer list",
    "add": "values never change: S | {x} is a larger set",
    "print": "give the result with `answer ...`",
    **{name: hint for names, hint in _PYTHONS_OWN.items() for name in names.split()},
}


def unknown_name(name: str, span: Span | None, known: Iterable[str]) -> Malformed:
    from difflib import get_close_matches

    message, hint = f"there is nothing called `{cut(name)}`", _ELSEWHERE.get(name)
    if name.endswith(("Error", "Exception", "Warning", "Iteration")):
        hint = "there are no exceptions: test first, as in `a if condition else b`"
    if name.endswith(("²", "³")):
        hint = f"write {cut(name[:-1])}^{2 if name[-1] == '²' else 3}"
    if hint is None:
        by_case = {other.lower(): other for other in known if len(other) < 40}
        near = get_close_matches(cut(name).lower(), list(by_case)[-2000:], n=1, cutoff=0.7)
        if span and len(name) <= 2 and re.search(rf"[{{|:]\s*{name} in\b", span.text):
            return Malformed("unknown-name", message, "write a set as {f(x) for x in X if c}", span)
        hint = (
            f"did you mean `{by_case[near[0]]}`?" if near else f"bind it first: {cut(name)} = ..."
        )
    return Malformed("unknown-name", message, hint, span)
