"""Expressions to closures. A closure takes a frame, whose slots may hold values or columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, TypeVar

from certlang.interpreter.comparisons import COMPARISONS, both, either, negation, truth
from certlang.interpreter.context import accounted
from certlang.interpreter.depth import descend
from certlang.interpreter.engine import engine, sequence
from certlang.interpreter.operators import BINARY, UNARY
from certlang.interpreter.resolve import Frame, Pending, Run, Slots
from certlang.interpreter.subscripts import sliced, subscript
from certlang.interpreter.wide import WIDE_TYPES, Replay
from certlang.runtime.budget import current
from certlang.runtime.errors import Malformed, Span, Stop
from certlang.syntax import tree
from certlang.syntax.tree import Node
from certlang.values.containers import listed, make_dict, set_of
from certlang.values.packed import SPECIAL_TYPES
from certlang.values.types import List, Set, Value

NODE_STEPS = 110
_FRAMES_BETWEEN_DESCENTS = 90

Rule = TypeVar("Rule", bound=Callable[..., Run])
_RULES: dict[type, tuple[Callable[[Any, Any], Run], int]] = {}


def compiles(kind: type[Node], frames: int = 3) -> Callable[[Rule], Rule]:
    """Register how a node is compiled, and how many Python frames that or its closure may use."""

    def register(rule: Rule) -> Rule:
        _RULES[kind] = rule, frames
        return rule

    return register


class Compiler:
    """Compiles one statement. Without `text`, errors are placed in the caller's code."""

    def __init__(self, text: str | None) -> None:
        self.text = text
        self.slots = Slots()
        self.steps = 0  # of running once all that was compiled so far
        self.frames = self.most_frames = 0  # since the last descent
        self.loops = 0  # the depth of the deepest nest of loops so far
        self.hazards = 0  # nodes so far that may fail or take long in rows that should skip them

    def span(self, node: Node) -> Span | None:
        return None if self.text is None else Span(self.text, node.start, node.stop)

    def value(self, node: Node) -> Run:
        rule, frames = _RULES[type(node)]
        return self.nested(rule, node, frames)

    def test(self, node: Node) -> Run:
        """A closure that gives a bool, or a column of them."""
        if isinstance(node, tree.Logical):
            return self.nested(_logical_test, node, 3)
        run = self.value(node)
        if isinstance(node, tree.Compare) or getattr(node, "operator", None) == "not":
            return run
        return self.located(lambda frame: truth(run(frame)), node)

    def nested(self, rule: Callable[[Compiler, Any], Run], node: Node, frames: int) -> Run:
        self.steps += NODE_STEPS
        before = self.frames
        if before < _FRAMES_BETWEEN_DESCENTS:
            self.frames += frames
            self.most_frames = max(self.most_frames, self.frames)
            run = rule(self, node)
            self.frames = before
            return run
        self.frames, room = frames, 2 * _FRAMES_BETWEEN_DESCENTS
        inner = descend(lambda node: rule(self, node), node, room, current())
        self.frames = before
        return lambda frame: descend(inner, frame, room, current())

    def located(self, run: Run, node: Node) -> Run:
        span = self.span(node)

        def located(frame: Frame) -> Value:
            try:
                return run(frame)
            except Stop as error:
                error.span = error.span or span
                raise

        return located

    def items(self, nodes: Sequence[Node]) -> Callable[[Frame], list[Value]]:
        """The values of the items of a display or of the arguments of a call, with `*` spread."""
        starred = [isinstance(node, tree.Starred) for node in nodes]
        runs = [self.value(node) for node in nodes]
        if any(starred):
            return lambda frame: _spread(frame, runs, starred)
        if len(runs) == 1:
            (only,) = runs
            return lambda frame: [only(frame)]
        if len(runs) == 2:
            first, second = runs
            return lambda frame: [first(frame), second(frame)]
        return lambda frame: [run(frame) for run in runs]


def _spread(frame: Frame, runs: Sequence[Run], starred: Sequence[bool]) -> list[Value]:
    budget = current()
    items: list[Value] = []
    for run, is_starred in zip(runs, starred, strict=True):
        more = run(frame) if is_starred else [run(frame)]
        budget.charge(500 + 50 * len(more), "unpacking")
        budget.reserve(16 * (len(items) + len(more)), "unpacking")
        items += more
    return items


def entries_of(value: Value) -> Sequence[Value]:
    """The members of a collection, or of a wide value that has equally many in all rows."""
    if type(value) not in WIDE_TYPES:
        return accounted(listed, value)
    return engine().entries(value)


@compiles(tree.Starred, 5)
def _starred(compiler: Compiler, node: tree.Starred) -> Run:
    run = compiler.value(node.value)
    return compiler.located(lambda frame: entries_of(run(frame)), node)


@compiles(tree.Constant)
def _constant(compiler: Compiler, node: tree.Constant) -> Run:
    value = node.value
    return lambda frame: value


@compiles(tree.Name)
def _name(compiler: Compiler, node: tree.Name) -> Run:
    if node.name in compiler.slots.bound:
        return itemgetter(compiler.slots.bound[node.name])
    slot = compiler.slots.find(node.name, compiler.span(node))

    def read(frame: Frame) -> Value:
        value = frame[slot]
        return value.read() if type(value) is Pending else value

    return read


@compiles(tree.Display, 6)
def _display(compiler: Compiler, node: tree.Display) -> Run:
    kind = node.kind
    if kind == "set":
        _refuse_range_as_member(compiler, node)
    items = compiler.items(node.items)
    compiler.steps += 3 * NODE_STEPS
    if kind in ("set", "dict"):
        make = _set if kind == "set" else _dict
        return compiler.located(lambda frame: accounted(make, items(frame)), node)
    cls = tuple if kind == "tuple" else List

    def run(frame: Frame) -> Value:
        values = items(frame)
        if len(values) < 100 and SPECIAL_TYPES.isdisjoint(map(type, values)):
            return cls(values)
        return accounted(sequence, cls, values)

    return run


def _set(members: list[Value]) -> Value:
    if WIDE_TYPES.isdisjoint(map(type, members)):
        return set_of(members)
    return engine().display(Set, members)


def _dict(pairs: list[Value]) -> Value:
    if not WIDE_TYPES.isdisjoint(map(type, pairs)):
        raise Replay
    return make_dict(pairs)


def _refuse_range_as_member(compiler: Compiler, node: tree.Display) -> None:
    ranges = [
        item for item in node.items if isinstance(item, tree.Binary) and item.operator == ".."
    ]
    numbers = (item for item in node.items if type(getattr(item, "value", None)) is int)
    if ranges and (len(node.items) == 1 or any(numbers)):
        raise Malformed(
            "range-in-set",
            "this makes the whole range one member of the set",
            "for the set of these integers, write {*a..b} or set(a..b)",
            compiler.span(ranges[0]),
        )


@compiles(tree.Pair, 3)
def _pair(compiler: Compiler, node: tree.Pair) -> Run:
    return compiler.value(tree.Display("tuple", [node.key, node.value]))


@compiles(tree.Unary)
def _unary(compiler: Compiler, node: tree.Unary) -> Run:
    if node.operator == "not":
        test = compiler.test(node.operand)
        return lambda frame: negation(test(frame))
    literal = node.operand.value if isinstance(node.operand, tree.Constant) else None
    if node.operator == "-" and type(literal) is int:
        return _constant(compiler, tree.Constant(-literal))
    operator, operand = UNARY[node.operator], compiler.value(node.operand)
    compiler.steps += 3 * NODE_STEPS
    return compiler.located(lambda frame: operator(operand(frame)), node)


def _applied(
    compiler: Compiler, node: Node, operator: Callable[[Value, Value], Value], a: Node, b: Node
) -> Run:
    left, right, span = compiler.value(a), compiler.value(b), compiler.span(node)
    constant = b.value if isinstance(b, tree.Constant) else None

    def run(frame: Frame) -> Value:
        try:
            return operator(left(frame), right(frame))
        except Stop as error:
            error.span = error.span or span
            raise

    def run_with_constant(frame: Frame) -> Value:
        try:
            return operator(left(frame), constant)
        except Stop as error:
            error.span = error.span or span
            raise

    return run if constant is None else run_with_constant


@compiles(tree.Binary, 4)
def _binary(compiler: Compiler, node: tree.Binary) -> Run:
    if node.operator not in ("+", "-", "*") and not isinstance(node.right, tree.Constant):
        compiler.hazards += 1
    return _applied(compiler, node, BINARY[node.operator], node.left, node.right)


@compiles(tree.Subscript, 4)
def _subscript(compiler: Compiler, node: tree.Subscript) -> Run:
    compiler.hazards += 1
    index = node.index
    if not isinstance(index, tree.Slice):
        return _applied(compiler, node, subscript, node.value, index)
    bounds = [bound or tree.Constant(None) for bound in (index.lower, index.upper, index.step)]
    parts = compiler.items([node.value, *bounds])
    return compiler.located(lambda frame: accounted(sliced, *parts(frame)), node)


@compiles(tree.Compare, 4)
def _compare(compiler: Compiler, node: tree.Compare) -> Run:
    operators = [COMPARISONS[symbol] for symbol in node.operators]
    if len(operators) == 1:
        return _applied(compiler, node, operators[0], *node.operands)
    first, *others = map(compiler.value, node.operands)
    links = list(zip(operators, others, strict=True))
    compiler.steps += 2 * NODE_STEPS * len(links)

    def run(frame: Frame) -> Value:
        left, result = first(frame), True
        for operator, operand in links:
            right = operand(frame)
            left, result = right, both(result, operator(left, right))
            if result is False:
                break
        return result

    return compiler.located(run, node)


@compiles(tree.Conditional, 4)
def _conditional(compiler: Compiler, node: tree.Conditional) -> Run:
    hazards = compiler.hazards
    then = compiler.value(node.then)
    is_safe = compiler.hazards == hazards
    test = compiler.test(node.condition)
    hazards = compiler.hazards
    otherwise = compiler.value(node.otherwise)
    is_safe &= compiler.hazards == hazards
    compiler.hazards += 1  # so that no branch is tried twice at each level of a nest

    def run(frame: Frame) -> Value:
        flag = test(frame)
        if flag is True:
            return then(frame)
        if flag is False:
            return otherwise(frame)
        return engine().branch(frame, flag, then, otherwise, is_safe)

    return run


@compiles(tree.Logical, 4)
def _logical(compiler: Compiler, node: tree.Logical) -> Run:
    left = compiler.value(node.left)
    hazards = compiler.hazards
    right = compiler.value(node.right)
    decisive, is_safe = node.operator == "or", compiler.hazards == hazards
    compiler.hazards += 1
    branches = (itemgetter(-1), right) if decisive else (right, itemgetter(-1))

    def run(frame: Frame) -> Value:
        value = left(frame)
        flag = truth(value)
        if type(flag) is bool:
            return value if flag is decisive else right(frame)
        return engine().branch([*frame, value], flag, branches[0], branches[1], is_safe)

    return run


def _logical_test(compiler: Compiler, node: tree.Logical) -> Run:
    left = compiler.test(node.left)
    hazards = compiler.hazards
    right = compiler.test(node.right)
    decisive, is_safe = node.operator == "or", compiler.hazards == hazards

    def run(frame: Frame) -> Value:
        flag = left(frame)
        if type(flag) is bool:
            return flag if flag is decisive else right(frame)
        if is_safe:
            return (either if decisive else both)(flag, right(frame))
        settled = flag if decisive else negation(flag)
        return engine().branch(frame, settled, lambda _: decisive, right, False)

    return run
