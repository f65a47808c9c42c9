"""What the parser makes of each rule of the grammar, from the parts that the rule keeps."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from certlang.runtime.errors import Malformed
from certlang.syntax import tree
from certlang.syntax.literals import number_value, string_value
from certlang.syntax.tokens import Token
from certlang.syntax.tree import Node

Parts = list[Any]


def _nodes(parts: Parts) -> list[Node]:
    return [part for part in parts if isinstance(part, Node)]


def _name(token: Token) -> tree.Name:
    return tree.Name(token.text, start=token.start, stop=token.stop)


def _number(parts: Parts) -> Node:
    if isinstance(parts[0], Node):  # a long literal, which the parser passes off as a number
        if len(parts) == 1:
            return parts[0]
    elif len(parts) == 1:
        return tree.Constant(number_value(parts[0].text))
    elif parts[0].stop == parts[1].start and parts[0].text.replace("_", "").isdigit():
        return tree.Constant(number_value(parts[0].text + parts[1].text))
    raise Malformed("syntax", "this is not a number", "put a comma between two numbers")


def _slice(parts: Parts) -> Node:
    bounds: list[Node | None] = [None, None, None]
    place = 0
    for part in parts:
        if isinstance(part, Node):
            bounds[place] = part
        else:
            place += 1
    return tree.Slice(*bounds)


def _def(parts: Parts) -> Node:
    name, parameters, *body, result = parts
    docstring = body.pop(0) if body and isinstance(body[0], tree.Constant) else None
    return tree.Definition(_name(name), list(parameters), result, True, docstring, body)


def _typed_parameter(parts: Parts) -> Node:
    after = {mark.text: node for mark, node in zip(parts[1::2], parts[2::2], strict=True)}
    return tree.Parameter(parts[0].text, after.get("="), annotation=after.get(":"))


def _clause(parts: Parts) -> Node:
    keyword = parts[0].text
    nodes = _nodes(list(parts[-1]) if type(parts[-1]) is tuple else parts)
    if keyword == "family":
        return tree.Clause(keyword, parts[1], nodes if len(parts) > 2 else [])
    if keyword in ("given", "vary", "ladder"):
        return tree.Clause(keyword, nodes[0], nodes[1:])
    return tree.Clause(keyword, None, nodes)


def _display(kind: str) -> Callable[[Parts], Node]:
    return lambda parts: tree.Display(kind, parts)


def _comprehension(kind: str) -> Callable[[Parts], Node]:
    return lambda parts: tree.Comprehension(kind, parts[0], parts[1:])


# A tuple stands for a run of nodes that its parent takes as one part.
BUILDERS: dict[str, Callable[[Parts], Any]] = {
    "start": tuple,
    "family_file": tuple,
    "parameters": tuple,
    "signature": tuple,
    "keywords": tuple,
    "expression": tuple,
    "problem": lambda parts: tree.Problem(_name(parts[0]), parts[1:]),
    "answer": lambda parts: tree.Answer(parts[0]),
    "expect": lambda parts: tree.Expect(parts[1].text if len(parts) > 2 else "==", parts[-1]),
    "clause": _clause,
    "typed_parameter": _typed_parameter,
    "binding": lambda parts: tree.Binding(*parts),
    "function": lambda parts: tree.Definition(_name(parts[0]), list(parts[1]), parts[2]),
    "def": _def,
    "parameter": lambda parts: tree.Parameter(parts[0].text, *parts[1:]),
    "rest": lambda parts: tree.Parameter(parts[0].text, starred=True),
    "lambda": lambda parts: tree.Lambda(list(parts[0]), parts[1]),
    "conditional": lambda parts: tree.Conditional(*parts),
    "logical": lambda parts: tree.Logical(parts[0], parts[1].text, parts[2]),
    "unary": lambda parts: tree.Unary(parts[0].text, parts[1]),
    "binary": lambda parts: tree.Binary(parts[0], parts[1].text, parts[2]),
    "compare": lambda parts: tree.Compare(parts[::2], parts[1::2]),
    "comparator": lambda parts: " ".join([token.text for token in parts]),
    "call": lambda parts: tree.Call(parts[0], parts[1:]),
    "method_call": lambda parts: tree.MethodCall(parts[0], _name(parts[1]), parts[2:]),
    "subscript": lambda parts: tree.Subscript(*parts),
    "slice": _slice,
    "keyword": lambda parts: tree.Keyword(parts[0].text, parts[1]),
    "starred": lambda parts: tree.Starred(parts[0]),
    "pair": lambda parts: tree.Pair(*parts),
    "for": lambda parts: tree.For(*parts),
    "if": lambda parts: tree.If(parts[0]),
    "generator": _comprehension("generator"),
    **{kind: _display(kind) for kind in ("tuple", "list", "set", "dict")},
    **{f"{kind}_comprehension": _comprehension(kind) for kind in ("list", "set", "dict")},
    "name": lambda parts: tree.Name(parts[0].text),
    "number": _number,
    "string": lambda parts: tree.Constant("".join([string_value(part.text) for part in parts])),
    "constant": lambda parts: tree.Constant({"True": True, "False": False}.get(parts[0].text)),
}
