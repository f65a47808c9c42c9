"""Takes a condition apart into new expressions: where it fails, and by how much."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from certlang.families.declared.evaluation import Evaluation
from certlang.interpreter.functions import builtin
from certlang.syntax.tree import (
    Binary,
    Call,
    Compare,
    Comprehension,
    Constant,
    Display,
    For,
    If,
    Lambda,
    Logical,
    Name,
    Node,
    Parameter,
    Unary,
    bound_names,
)
from certlang.values.types import Value

_HELPERS = ("abs", "len", "max", "min", "set", "sum")


def helper(name: str, *arguments: Node) -> Call:
    """A call of a built-in, under a name that no file can spell and so cannot bind again."""
    return Call(Name(f"the {name}"), list(arguments))


def value_of(node: Node, evaluation: Evaluation, local: Mapping[str, Value]) -> Value:
    """The value of an expression, given some loop variables."""
    local = {**local, **{f"the {name}": builtin(name) for name in _HELPERS}}
    is_from_file = node.stop > 0  # then it is compiled once, for all the near misses of a search
    function = (_kept_function if is_from_file else _function)(node, tuple(local))
    with evaluation.blaming(node):
        return evaluation.value(function, once=not is_from_file)(*local.values())


def _function(node: Node, names: tuple[str, ...]) -> Lambda:
    return Lambda([Parameter(name) for name in names], node)


_kept_function = cache(_function)


def builtin_call(node: Node, evaluation: Evaluation) -> tuple[str | None, Node | None]:
    """The built-in and its argument, if the node is a call with one."""
    match node:
        case Call(Name(name), [argument]) if not evaluation.definition.declares(name):
            return name, argument
    return None, None


def loop_variables(loop: Comprehension) -> list[str]:
    targets = (clause.target for clause in loop.clauses if isinstance(clause, For))
    return list(dict.fromkeys(name.name for target in targets for name in bound_names(target)))


def tuple_of(names: list[str]) -> Display:
    return Display("tuple", [Name(name) for name in names])


def at_failures(element: Node, loop: Comprehension, wanted: bool) -> Comprehension:
    """The element at each turn of the loop at which its truth is not the wanted one."""
    fails = If(Unary("not", loop.element) if wanted else loop.element)
    return Comprehension("generator", element, [*loop.clauses, fails])


def shortfall(node: Node) -> Node | None:
    """By how much a failed comparison of numbers misses. It is positive only if that fails."""
    if isinstance(node, Logical):
        left, right = shortfall(node.left), shortfall(node.right)
        return left and right and helper("max" if node.operator == "and" else "min", left, right)
    if not isinstance(node, Compare):
        return None
    gaps: list[Node] = []
    for a, operator, b in zip(node.operands, node.operators, node.operands[1:], strict=False):
        if operator in ("<", "<=", ">", ">="):
            gaps.append(Binary(a, "-", b) if operator[0] == "<" else Binary(b, "-", a))
        elif operator == "==":
            gaps.append(helper("abs", Binary(a, "-", b)))
        else:
            return None
    return gaps[0] if len(gaps) == 1 else helper("max", *gaps, Constant(0))
