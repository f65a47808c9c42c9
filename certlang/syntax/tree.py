"""The syntax tree. Every node knows the characters, `start` up to `stop`, that it was read from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(eq=False, repr=False)
class Node:
    start: int = field(default=0, kw_only=True)
    stop: int = field(default=0, kw_only=True)

    def __repr__(self) -> str:
        """Leaves out the places, so that two layouts of one program print alike."""
        parts = (repr(part) for name, part in vars(self).items() if name not in ("start", "stop"))
        return f"{type(self).__name__}({', '.join(parts)})"


@dataclass(eq=False, repr=False)
class Constant(Node):
    """A number, a string, True, False, None, or a long literal that was read in one go."""

    value: Any


@dataclass(eq=False, repr=False)
class Name(Node):
    name: str


@dataclass(eq=False, repr=False)
class Display(Node):
    """A "tuple", "list", "set" or "dict" of pairs, written out. The first two are targets too."""

    kind: str
    items: list[Node]


@dataclass(eq=False, repr=False)
class Starred(Node):
    value: Node


@dataclass(eq=False, repr=False)
class Pair(Node):
    key: Node
    value: Node


@dataclass(eq=False, repr=False)
class Unary(Node):
    operator: str
    operand: Node


@dataclass(eq=False, repr=False)
class Binary(Node):
    left: Node
    operator: str
    right: Node


@dataclass(eq=False, repr=False)
class Logical(Node):
    """`and` or `or`."""

    left: Node
    operator: str
    right: Node


@dataclass(eq=False, repr=False)
class Compare(Node):
    """A chain such as `a < b <= c`: one operator fewer than operands."""

    operands: list[Node]
    operators: list[str]


@dataclass(eq=False, repr=False)
class Conditional(Node):
    then: Node
    condition: Node
    otherwise: Node


@dataclass(eq=False, repr=False)
class Keyword(Node):
    name: str
    value: Node


@dataclass(eq=False, repr=False)
class Call(Node):
    function: Node
    arguments: list[Node]


@dataclass(eq=False, repr=False)
class MethodCall(Node):
    receiver: Node
    method: Name
    arguments: list[Node]


@dataclass(eq=False, repr=False)
class Subscript(Node):
    value: Node
    index: Node


@dataclass(eq=False, repr=False)
class Slice(Node):
    lower: Node | None
    upper: Node | None
    step: Node | None


@dataclass(eq=False, repr=False)
class For(Node):
    target: Node
    iterable: Node


@dataclass(eq=False, repr=False)
class If(Node):
    condition: Node


@dataclass(eq=False, repr=False)
class Comprehension(Node):
    """A "list", "set", "generator" or "dict" comprehension; the element of the last is a pair."""

    kind: str
    element: Node
    clauses: list[For | If]


@dataclass(eq=False, repr=False)
class Parameter(Node):
    name: str
    default: Node | None = None
    starred: bool = False
    annotation: Node | None = None


@dataclass(eq=False, repr=False)
class Lambda(Node):
    parameters: list[Parameter]
    result: Node


@dataclass(eq=False, repr=False)
class Binding(Node):
    target: Node
    value: Node


@dataclass(eq=False, repr=False)
class Definition(Node):
    """`f(x) = result`, or, if `is_def`, `def f(x): docstring bindings return result`."""

    name: Name
    parameters: list[Parameter]
    result: Node
    is_def: bool = False
    docstring: Constant | None = None
    bindings: list[Binding | Definition] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Problem(Node):
    name: Name
    arguments: list[Node]


@dataclass(eq=False, repr=False)
class Answer(Node):
    value: Node


@dataclass(eq=False, repr=False)
class Expect(Node):
    relation: str
    value: Node


@dataclass(eq=False, repr=False)
class Clause(Node):
    """A line of a family file.

    After `family`, the target is the name and the expressions are `Parameter`s; after
    `original` they are `Keyword`s. Only `family`, `given`, `vary` and `ladder` have a target.
    """

    keyword: str
    target: Node | None
    expressions: list[Node]


def children(node: Node) -> Iterator[Node]:
    if isinstance(node, Constant):
        return
    for part in vars(node).values():
        if isinstance(part, Node):
            yield part
        elif isinstance(part, list):
            yield from (item for item in part if isinstance(item, Node))


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first. It does not recurse, so any depth will do."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed(list(children(node))))


def bound_names(node: Node) -> list[Name]:
    """The names that a statement or a target binds."""
    if isinstance(node, Name):
        return [node]
    if isinstance(node, Definition):
        return [node.name]
    if isinstance(node, Binding):
        return bound_names(node.target)
    if isinstance(node, (Display, Starred)):
        return [part for part in walk(node) if isinstance(part, Name)]
    return []
