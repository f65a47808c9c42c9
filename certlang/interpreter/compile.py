"""Whatever binds names or makes a frame, as closures: targets, functions, calls, comprehensions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from certlang.interpreter import builtins
from certlang.interpreter.advancing import checked_next
from certlang.interpreter.comprehensions import Generated, Loop, Plan
from certlang.interpreter.context import accounted, context
from certlang.interpreter.depth import descend
from certlang.interpreter.engine import engine, sequence
from certlang.interpreter.evaluate import NODE_STEPS, Compiler, compiles, entries_of
from certlang.interpreter.functions import Body, Function, builtin, call
from certlang.interpreter.resolve import Frame, Grip, Pending, Run, Slots, Use, rebound
from certlang.interpreter.wide import WIDE_TYPES, Replay
from certlang.runtime.budget import current
from certlang.runtime.errors import Malformed, Span, Stop
from certlang.syntax import tree
from certlang.syntax.tree import Node
from certlang.values.text import counted, cut, show
from certlang.values.types import List, Value, Vec, kind_of

Bind = Callable[[Frame, Value], None]
_LISTED = frozenset({tuple, Vec, List})
_NO_KEYWORDS: dict[str, Value] = {}


class Code(NamedTuple):
    """A compiled statement or expression, which any number of scopes can run."""

    run: Run
    size: int
    uses: Sequence[Use]
    binds: Sequence[tuple[str, int, Span | None]]
    defines: str | None  # the function that it names, which may call itself
    steps: int
    frames: int
    span: Span | None


def compile_node(node: Node, text: str | None) -> Code:
    """`node` is an expression, a `Binding` or a `Definition`, read from `text`."""
    compiler = Compiler(text)
    rule = _statement if isinstance(node, (tree.Binding, tree.Definition)) else Compiler.value
    try:
        run = descend(lambda node: rule(compiler, node), node, 150, current())
    except Stop as error:
        error.span = error.span or compiler.span(node)
        raise
    slots = compiler.slots
    binds = [(n.name, slots.bound[n.name], compiler.span(n)) for n in _names_bound_by(node)]
    uses, frames = list(slots.uses.values()), compiler.most_frames + 10
    span = compiler.span(node)
    return Code(run, slots.size, uses, binds, _function_named(node), compiler.steps, frames, span)


def _names_bound_by(node: Node) -> list[tree.Name]:
    return tree.bound_names(node) if isinstance(node, (tree.Binding, tree.Definition)) else []


def _function_named(node: Node) -> str | None:
    if isinstance(node, tree.Binding) and isinstance(node.value, tree.Lambda):
        return node.target.name if isinstance(node.target, tree.Name) else None
    return node.name.name if isinstance(node, tree.Definition) else None


def _statement(compiler: Compiler, node: Node) -> Run:
    target: Node
    if isinstance(node, tree.Definition):
        value, target = compiler.nested(_function, node, 8), node.name
    elif isinstance(node, tree.Binding):
        value, target = compiler.value(node.value), node.target
    bind = _target(compiler, target)
    return lambda frame: bind(frame, value(frame))


def _target(compiler: Compiler, node: Node) -> Bind:
    compiler.steps += NODE_STEPS
    if not isinstance(node, tree.Display):
        slot = compiler.slots.bind(tree.bound_names(node)[0].name)

        def bind_name(frame: Frame, value: Value) -> None:
            frame[slot] = value

        return bind_name
    span, first = compiler.span(node), compiler.slots.size
    stars = [place for place, item in enumerate(node.items) if isinstance(item, tree.Starred)]
    if len(stars) > 1:
        raise Malformed("syntax", "only one name can have a `*`", None, span)
    binds, count = [_target(compiler, item) for item in node.items], len(node.items)
    is_flat = all(isinstance(item, tree.Name) for item in node.items)

    def bind_all(frame: Frame, value: Value) -> None:
        if stars or type(value) not in _LISTED or len(value) != count:
            try:
                value = _unpacked(value, count, stars)
            except Stop as error:
                error.span = error.span or span
                raise
        if is_flat:
            frame[first : first + count] = value
        else:
            for bind, item in zip(binds, value, strict=True):
                bind(frame, item)

    return bind_all


def _unpacked(value: Value, count: int, stars: Sequence[int]) -> Sequence[Value]:
    if isinstance(value, int):
        message = f"cannot unpack {show(value)}, {kind_of(value)}, into {counted(count, 'name')}"
        raise Malformed("bad-unpacking", message)
    items = entries_of(value)
    current().charge(1000 + 40 * len(items), "unpacking")
    if len(items) < count - len(stars) or (len(items) > count and not stars):
        if type(value) in WIDE_TYPES:
            raise Replay
        found = counted(len(items), "entry", "entries")
        message = f"cannot unpack {show(value)}, which has {found}, into {counted(count, 'name')}"
        raise Malformed("bad-unpacking", message)
    if not stars:
        return items
    start, stop = stars[0], len(items) - (count - 1 - stars[0])
    return [*items[:start], accounted(sequence, List, items[start:stop]), *items[stop:]]


def _capturing(slots: Slots) -> Callable[[Frame], Frame]:
    """Makes a frame with this layout from the enclosing one."""
    blank, captures = [None] * slots.size, list(slots.captures.items())

    def capture(outer: Frame) -> Frame:
        frame: Frame = blank.copy()
        for there, here in captures:
            frame[here] = outer[there]
        return frame

    return capture


@compiles(tree.Lambda, 8)
def _function(
    compiler: Compiler, node: tree.Lambda | tree.Definition, grip: Grip = Grip.LASTING
) -> Run:
    defaults = {p.name: compiler.value(p.default) for p in node.parameters if p.default}
    outer = compiler.slots, compiler.steps, compiler.most_frames, compiler.loops
    compiler.slots = slots = Slots(compiler.slots, grip)
    compiler.steps, compiler.most_frames, rest = 0, compiler.frames, None
    for place, parameter in enumerate(node.parameters):
        if parameter.name in slots.bound or (parameter.starred and rest is not None):
            message = f"the parameter `{cut(parameter.name)}` repeats an earlier one"
            raise Malformed("syntax", message, None, compiler.span(parameter))
        slots.bind(parameter.name)
        rest = place if parameter.starred else rest
    if isinstance(node, tree.Definition):
        name, run = node.name.name, _block(compiler, node.bindings, node.result)
    else:
        name, run = "lambda", compiler.value(node.result)
    names = tuple(parameter.name for parameter in node.parameters)
    steps = compiler.steps + 700 + 5 * slots.size
    body = Body(name, names, rest, run, steps, max(compiler.most_frames - compiler.frames, 0) + 8)
    compiler.slots, compiler.steps, compiler.most_frames, compiler.loops = outer
    compiler.steps += 1000 + 50 * slots.size
    capture = _capturing(slots)

    def make(frame: Frame) -> Value:
        values = {name: default(frame) for name, default in defaults.items()}
        if not WIDE_TYPES.isdisjoint(map(type, values.values())):
            raise Replay
        function = Function(body, capture(frame), values)
        if WIDE_TYPES.isdisjoint(map(type, function.template)):
            return function
        return engine().enclose(function)

    return make


def _block(compiler: Compiler, bindings: Sequence[Node], result: Node) -> Run:
    """The body of a def."""
    slots, statements = compiler.slots, []
    pendings: list[tuple[int, str]] = []
    slots.upcoming = {name.name for node in bindings for name in tree.bound_names(node)}
    for node in bindings:
        names, defined = tree.bound_names(node), _function_named(node)
        if defined is not None and defined not in slots.gripped:
            slots.bound.pop(defined, None)  # so that the function calls its new self
        statements.append(_statement(compiler, node))
        for name in names:
            if name.name in slots.pending:
                pendings.append((slots.pending.pop(name.name), name.name))
                statements.append(_fulfilling(pendings[-1][0], slots.bound[name.name]))
            elif name.name in slots.gripped:
                raise rebound(name.name, compiler.span(name), slots.gripped[name.name])
    last = compiler.value(result)
    if not statements:
        return last

    def run(frame: Frame) -> Value:
        for slot, name in pendings:
            if not WIDE_TYPES.isdisjoint(map(type, frame)):
                raise Replay
            frame[slot] = Pending(name)
        for statement in statements:
            statement(frame)
        return last(frame)

    return run


def _fulfilling(pending: int, slot: int) -> Run:
    return lambda frame: setattr(frame[pending], "value", frame[slot])


@compiles(tree.MethodCall, 3)
def _method_call(compiler: Compiler, node: tree.MethodCall) -> Run:
    method = builtin(node.method.name) if builtins.lookup_method(node.method.name) else None
    function = node.method if method is None else tree.Constant(method)
    arguments = [node.receiver, *node.arguments]
    return compiler.value(tree.Call(function, arguments, start=node.start, stop=node.stop))


@compiles(tree.Call, 9)
def _call(compiler: Compiler, node: tree.Call) -> Run:
    compiler.hazards += 1
    function, span = _callee(compiler, node.function), compiler.span(node)
    positional, named = split_arguments(compiler, checked_next(node).arguments)
    arguments = compiler.items([_passed(argument) for argument in positional])
    keywords = {name: compiler.value(_passed(value)) for name, value in named.items()}

    def run(frame: Frame) -> Value:
        try:
            if not keywords:
                return call(function(frame), arguments(frame), _NO_KEYWORDS)
            given = function(frame), arguments(frame)
            return call(*given, {name: value(frame) for name, value in keywords.items()})
        except Stop as error:
            error.span = error.span or span
            raise

    return run


def _callee(compiler: Compiler, node: Node) -> Run:
    """A parameter of the problem, such as `cos`, does not hide the function of its name."""
    run = compiler.value(node)
    hidden = (
        isinstance(node, tree.Name) and node.name in context().parameters and builtin(node.name)
    )
    if not hidden:
        return run

    def callee(frame: Frame) -> Value:
        value = run(frame)
        return value if callable(value) else hidden

    return callee


def split_arguments(
    compiler: Compiler, arguments: Sequence[Node]
) -> tuple[list[Node], dict[str, Node]]:
    positional, named = [], {}
    for argument in arguments:
        if isinstance(argument, tree.Keyword) and argument.name not in named:
            named[argument.name] = argument.value
        elif isinstance(argument, tree.Keyword):
            message = f"the argument `{cut(argument.name)}` is given twice"
            raise Malformed("bad-call", message, None, compiler.span(argument))
        elif named and not isinstance(argument, tree.Starred):
            message = "an argument without a name cannot follow one with a name"
            raise Malformed("bad-call", message, "name it too", compiler.span(argument))
        else:
            positional.append(argument)
    return positional, named


class _PassedLambda(tree.Lambda):
    pass


def _passed(node: Node) -> Node:
    return _PassedLambda(**vars(node)) if type(node) is tree.Lambda else node


@compiles(_PassedLambda, 9)
def _passed_lambda(compiler: Compiler, node: tree.Lambda) -> Run:
    return _function(compiler, node, Grip.PASSING)


@compiles(tree.Comprehension, 14)
def _comprehension(compiler: Compiler, node: tree.Comprehension) -> Run:
    compiler.hazards += 1
    plan, slots = _plan(compiler, node)
    kind, first, capture = node.kind, plan.loops[0].iterable, _capturing(slots)
    compiler.steps += 5000 + 80 * slots.size

    def run(outer: Frame) -> Value:
        frame, iterable = capture(outer), first(outer)
        generated = Generated(plan, frame, iterable)
        if type(iterable) not in WIDE_TYPES and WIDE_TYPES.isdisjoint(map(type, frame)):
            return generated if kind == "generator" else accounted(generated.collect, kind)
        inner = engine().enclose(generated)
        return inner if kind == "generator" else call(builtin(kind), [inner], _NO_KEYWORDS)

    return compiler.located(run, node)


def _refuse_bracketed_range(compiler: Compiler, node: Node) -> None:
    items = node.items if isinstance(node, tree.Display) and node.kind == "list" else []
    if len(items) == 1 and isinstance(items[0], tree.Binary) and items[0].operator == "..":
        message = "this list has one member, which is the whole range"
        hint = "leave out the square brackets: for x in a..b"
        raise Malformed("range-in-list", message, hint, compiler.span(node))


def _plan(compiler: Compiler, node: tree.Comprehension) -> tuple[Plan, Slots]:
    fors = [place for place, clause in enumerate(node.clauses) if isinstance(clause, tree.For)]
    groups = [node.clauses[a:b] for a, b in zip(fors, [*fors[1:], None], strict=True)]
    heads = [clause for clause in node.clauses if isinstance(clause, tree.For)]
    for head in heads:
        _refuse_bracketed_range(compiler, head.iterable)
    iterable = compiler.value(heads[0].iterable)
    outer, steps, loops_before = compiler.slots, compiler.steps, compiler.loops
    compiler.slots, compiler.loops = Slots(outer), 0
    parts = []
    for level, group in enumerate(groups):
        compiler.steps = NODE_STEPS
        bind = _target(compiler, heads[level].target)
        tests = [compiler.test(c.condition) for c in group if isinstance(c, tree.If)]
        is_last = level + 1 == len(heads)
        then = compiler.value(node.element if is_last else heads[level + 1].iterable)
        parts.append((iterable, bind, tests, compiler.steps + (0 if is_last else 3000)))
        iterable = then
    depth = len(heads) + compiler.loops
    loops = [Loop(*part, depth - level) for level, part in enumerate(parts)]
    slots, compiler.slots, compiler.steps = compiler.slots, outer, steps
    compiler.loops = max(loops_before, depth)
    return Plan(loops, then, compiler.span(node), object()), slots
