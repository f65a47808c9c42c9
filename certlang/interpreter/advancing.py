"""`next` and `iter`. Python's generators advance as they are read, and ours start again.

The two agree on a generator that nothing has read before. So `next` takes only one that is made
in its own brackets, out of plain collections, and `iter` has no use anywhere else.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from certlang.interpreter import builtins
from certlang.interpreter.comprehensions import Unread
from certlang.interpreter.evaluate import Compiler, compiles
from certlang.interpreter.functions import builtin
from certlang.interpreter.resolve import Frame, Run
from certlang.interpreter.wide import WIDE_TYPES, Replay
from certlang.runtime.errors import Malformed
from certlang.syntax import tree
from certlang.syntax.tree import Node
from certlang.values.containers import iterate
from certlang.values.types import Stream, Value

_MAKERS = frozenset({*builtins.TOPICS["generators"].split(), "reversed"})


@dataclass(eq=False, repr=False)
class _Checked(Node):
    """A part of a call of `next`. If that name means something else there, nothing is checked."""

    value: Node
    role: str


def checked_next(call: tree.Call) -> tree.Call:
    """Any call of `next`, with the checks that its first argument needs. Others are unchanged."""
    if _name(call.function) != "next" or not call.arguments:
        return call
    first, *others = call.arguments
    if isinstance(first, (tree.Starred, tree.Keyword)):
        return call
    return replace(call, arguments=[_checked(_unread(first), "argument"), *others])


def _name(node: Node) -> str | None:
    return node.name if isinstance(node, tree.Name) else None


def _checked(node: Node, role: str) -> Node:
    return _Checked(node, role, start=node.start, stop=node.stop)


def _unread(node: Node) -> Node:
    if isinstance(node, (tree.Keyword, tree.Lambda, tree.Constant)):
        return node
    if isinstance(node, tree.Starred):
        return replace(node, value=_checked(node.value, "sources"))
    if isinstance(node, tree.Comprehension) and node.kind == "generator":
        clauses = [
            replace(part, iterable=_unread(part.iterable)) if isinstance(part, tree.For) else part
            for part in node.clauses
        ]
        return replace(node, clauses=clauses)
    if isinstance(node, tree.Call) and _name(node.function) in _MAKERS:
        arguments = list(map(_unread, node.arguments))
        return replace(node, function=_checked(node.function, "maker"), arguments=arguments)
    return _checked(node, "source")


def _maybe_read() -> Malformed:
    message = "`next` takes only a generator that is made in its own brackets, out of collections"
    hint = "generators never advance here: first(g) is the first member, and list(g)[i] any other"
    return Malformed("named-generator", message, hint)


def _source(value: Value) -> Value:
    if type(value) in WIDE_TYPES:
        raise Replay
    if isinstance(value, Stream):
        raise _maybe_read()
    return value


def _iter(items: Value, /) -> Stream:
    return Stream(lambda: iterate(items))


@compiles(_Checked, 5)
def _compile(compiler: Compiler, node: _Checked) -> Run:
    callee = compiler.value(tree.Name("next", start=node.start, stop=node.stop))
    inner, name = compiler.value(node.value), _name(node.value)

    def run(frame: Frame) -> Value:
        value = inner(frame)
        if callee(frame) is not builtin("next"):
            return value
        if node.role == "maker":
            if value is not builtin(str(name)):
                raise _maybe_read()
            return _iter if name == "iter" else value
        if node.role == "argument":
            return Unread(value.__iter__) if isinstance(value, Stream) else _source(value)
        _source(value)
        if node.role == "sources" and isinstance(value, (tuple, list)):
            for member in iterate(value):
                _source(member)
        return value

    return compiler.located(run, node)
