"""Running a comprehension a row at a time. A long one is handed to the column engine."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from certlang.interpreter.engine import engine, is_long, is_on
from certlang.interpreter.resolve import Frame, Run
from certlang.runtime.budget import charge, current
from certlang.runtime.errors import Span, Stop
from certlang.values.containers import iterate, make_dict, make_list, set_of
from certlang.values.packed import SPECIAL_TYPES, unpacked
from certlang.values.types import List, Stream, Value, range_size

WHAT = "evaluating a comprehension"
MAKERS: dict[str, Callable[[Value], Value]] = {
    "list": make_list,
    "set": set_of,
    "dict": make_dict,
}


class Loop(NamedTuple):
    """A `for`, with the `if`s that follow it."""

    iterable: Run  # the first one runs in the enclosing frame
    bind: Callable[[Frame, Value], None]
    tests: Sequence[Run]
    steps: int  # for each item, up to the next `for` or through the element
    depth: int  # how many loops deep the work for an item goes, counting this one


class Plan(NamedTuple):
    loops: Sequence[Loop]
    element: Run
    span: Span | None
    key: Hashable  # under which the engine notes where columns did not work


class Unread(Stream):
    """A generator that nothing can have read before, which is all that `next` takes."""


class Generated(Stream):
    """A comprehension that is ready to run."""

    def __init__(self, plan: Plan, frame: Frame, iterable: Value) -> None:
        self.plan, self.frame, self.iterable = plan, frame, iterable

    def may_be_long(self) -> bool:
        """The length of a later loop is known only when it is reached."""
        loops, iterable = self.plan.loops, self.iterable
        if len(loops) > 1:
            return is_on()
        if type(iterable) is Generated:
            return iterable.may_be_long()
        return is_long(iterable, loops[0].depth)

    def __iter__(self) -> Iterator[Value]:
        return engine().elements(self) if self.may_be_long() else self.by_rows()

    def listed(self) -> List:
        return unpacked(self.collect("list"))

    def collect(self, kind: str) -> Value:
        """The "list", "set" or "dict" of the elements. The first two may be packed."""
        if self.may_be_long():
            return engine().collect(self, kind)
        self.refuse_if_endless()
        return MAKERS[kind](self.by_rows())

    def refuse_if_endless(self) -> None:
        """For a reader of all elements: stop now, if the first loop alone is past the budget."""
        iterable, steps = self.iterable, 0
        if type(iterable) is range:
            steps = range_size(iterable)
        elif type(iterable) is Stream and iterable.count:
            steps = iterable.count()
        if steps > current().left:
            charge(steps, WHAT)

    def by_rows(self) -> Iterator[Value]:
        return self._from(self.frame.copy(), 0, self.iterable)

    def _from(self, frame: Frame, level: int, iterable: Value) -> Iterator[Value]:
        found = self.passing(frame, level, iterable)
        if level + 1 == len(self.plan.loops):
            return found
        return chain.from_iterable(self._from(frame, level + 1, inner) for inner in found)

    def passing(self, frame: Frame, level: int, iterable: Value) -> Iterator[Value]:
        """For each item that passes a loop's tests, the next loop's iterable, or the element."""
        loops = self.plan.loops
        _, bind, tests, steps, _ = loops[level]
        is_last = level + 1 == len(loops)
        then = self.plan.element if is_last else loops[level + 1].iterable
        try:
            for item in iterate(iterable, steps, WHAT):
                bind(frame, item)
                for test in tests:
                    if not test(frame):
                        break
                else:
                    value = then(frame)
                    yield unpacked(value) if type(value) in SPECIAL_TYPES and is_last else value
        except Stop as error:
            error.span = error.span or self.plan.span
            raise
