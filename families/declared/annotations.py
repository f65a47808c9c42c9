"""From the expression after a colon to the type that it names."""

from __future__ import annotations

from dataclasses import replace

from certlang.families.answers.matrices import NumberedGraph, Permutation, SignMatrix
from certlang.families.answers.structures import (
    Dictionary,
    Either,
    Formula,
    Items,
    Number,
    OneOf,
    Record,
    Word,
)
from certlang.families.declared.evaluation import Evaluation
from certlang.problems.answer_type import Below, Size, Type
from certlang.syntax.tree import Binary, Constant, Display, Name, Node, Slice, Subscript
from certlang.values.containers import make_set
from certlang.values.text import show
from certlang.values.types import Set, Value

INTEGER = Number("integer")
_PLAIN: dict[str, Type] = {
    "int": INTEGER,
    "natural": Number("integer", low=0),
    "positive": Number("integer", positive=True),
    "rational": Number("rational"),
    "real": Number("real"),
    "bool": OneOf(Set([False, True]), {0: False, 1: True}, frozenset([bool])),  # `of` would charge
    "str": Word(),
}
_OBJECTS = ("graph", "sign_matrix", "permutation", "sequence")
_SHAPES = {
    "list": "list[type] or list[type, length]",
    "sequence": "sequence[type] or sequence[type, length]",
    "set": "set[type] or set[type, size]",
    "matrix": "matrix[type, rows, columns]",
    "tuple": "tuple[type, type, ...]",
    "dict": "dict[type, type]",
    "word": 'word["alphabet"] or word["alphabet", length]',
    "positive": "positive[rational] or positive[real]",
    "formula": "formula[x]",
    "graph": "graph[vertices]",
    "sign_matrix": "sign_matrix[rows, columns]",
    "permutation": "permutation[length]",
}


def type_of(node: Node, evaluation: Evaluation, unknown: frozenset[str] = frozenset()) -> Type:
    """A size that is an `unknown` parameter becomes its name. One that needs it is left out."""
    fault = evaluation.definition.fault
    if isinstance(node, Name) and node.name in _PLAIN:
        return _PLAIN[node.name]
    if isinstance(node, Binary) and node.operator == "|":
        return Either(*(type_of(part, evaluation, unknown) for part in (node.left, node.right)))
    head = node.value if isinstance(node, Subscript) else node
    if isinstance(head, Name) and head.name in _SHAPES and not _is_rebound(head, evaluation):
        index = [node.index] if isinstance(node, Subscript) else []
        if index and isinstance(index[0], Slice):
            raise fault("the parts of a type are separated by commas, not by colons", node)
        if index and isinstance(index[0], Display) and index[0].kind == "tuple":
            index = index[0].items
        if (shape := _shape(head.name, index, evaluation, unknown)) is None:
            raise fault(f"write this type as {_SHAPES[head.name]}", node)
        return shape
    if isinstance(head, Name) and not evaluation.definition.declares(head.name):
        known = ", ".join(dict.fromkeys([*_PLAIN, *_SHAPES]))
        raise fault(f"`{head.name}` is no type; there are {known}, a..b and {{a, b, ...}}", node)
    if _needs(node, evaluation, unknown):
        match node:
            case Binary(_, "..", Name(name)):
                return Number("integer", high=name)
            case Binary(_, "..", Binary(Name(name), "-", Constant(1))):
                return Number("integer", high=Below(name))
        return INTEGER
    values = evaluation.value(node)
    if isinstance(values, range) and values.step == 1:
        return Number("integer", low=values.start, high=values.stop - 1)
    with evaluation.blaming(node):
        if not (values := make_set(evaluation.members(node))):
            raise fault("this type has no values", node)
        return OneOf.of(values)


def _needs(node: Node, evaluation: Evaluation, unknown: frozenset[str]) -> bool:
    if not unknown:
        return False
    definition = evaluation.definition
    code = definition.code(node)
    codes = [code, *map(definition.code, definition.needs(code))]
    return any(use.name in unknown for each in codes for use in each.uses)


def _is_rebound(head: Name, evaluation: Evaluation) -> bool:
    """The names of objects are common words, which a file may use for values of its own."""
    return head.name in _OBJECTS and evaluation.definition.declares(head.name)


def _shape(
    name: str, parts: list[Node], evaluation: Evaluation, unknown: frozenset[str]
) -> Type | None:
    def inner(place: int) -> Type:
        return type_of(parts[place], evaluation, unknown)

    def size(place: int) -> Size:
        if place >= len(parts):
            return None
        if _needs(part := parts[place], evaluation, unknown):
            return part.name if isinstance(part, Name) and part.name in unknown else None
        return _size(part, evaluation)

    match name, len(parts):
        case "list" | "set", 1 | 2:
            return Items(inner(0), size(1), is_set=name == "set")
        case "sequence", 1 | 2:
            return Items(inner(0), size(1), takes_set="never")
        case "matrix", 3:
            return Items(Items(inner(0), size(2)), size(1), takes_set="never")
        case "tuple", count if count:
            return Record(tuple(map(inner, range(count))))
        case "dict", 2:
            return Dictionary(inner(0), inner(1))
        case "word", 1 | 2 if isinstance(alphabet := evaluation.value(parts[0]), str):
            return Word(alphabet, size(1))
        case "positive", 1 if isinstance(number := inner(0), Number):
            return replace(number, positive=True)
        case "formula", 1 if isinstance(parts[0], Name) and len(parts[0].name) == 1:
            return Formula(parts[0].name)
        case "graph", 1:
            return NumberedGraph(size(0))
        case "sign_matrix", 2:
            return SignMatrix(size(0), size(1))
        case "permutation", 1:
            return Permutation(size(0))
    return None


def _size(node: Node, evaluation: Evaluation) -> Value:
    size = evaluation.value(node)
    if type(size) is not int or size < 0:
        message = f"a size must be a non-negative integer, but this is {show(size)}"
        raise evaluation.definition.fault(message, node)
    return size
