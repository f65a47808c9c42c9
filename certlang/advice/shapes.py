"""Slips that give a value of the wrong kind, or points of the wrong length."""

from __future__ import annotations

from collections.abc import Iterator

from certlang.advice.reading import Reading, called, operator_of
from certlang.algebra.primes import prime_power
from certlang.expanders.base import shape
from certlang.families.answers.objects import PointSet, Squares, Vectors
from certlang.families.words import padding_hint
from certlang.syntax import tree
from certlang.syntax.tree import Node
from certlang.values.packed import unpacked
from certlang.values.points import as_form
from certlang.values.text import show
from certlang.values.types import Value, is_set


def _range_as_member(reading: Reading) -> Iterator[str]:
    """Ranges in a display are right as rows or blocks, but are no integers."""
    takes_ranges = reading.answer_type is not None and not isinstance(reading.answer_type, PointSet)
    for node in () if takes_ranges and reading.verdict.family else reading.nodes:
        for item in node.items if isinstance(node, tree.Display) else ():
            if operator_of(item) == "..":
                spread = f"*{reading.source(item)}"
                yield f"{reading.cite(item)} is one member: for its integers, write `{spread}`"


def _unpacked_number(reading: Reading) -> Iterator[str]:
    if reading.verdict.code == "wrong-type":
        match reading.around():
            case [tree.Display(_, names) as found, tree.For(target, over), *_] if found is target:
                source = f"({reading.source(over)})" if operator_of(over) else reading.source(over)
                yield f"to let each name run over it, write `{source}^{len(names)}`"


def _wrong_brackets(reading: Reading) -> Iterator[str]:
    for orbit in reading.calls("orbit"):
        seed = reading.meaning(orbit.arguments[0])
        is_tuple = isinstance(seed, tree.Display) and seed.kind == "tuple"
        if _is_text(seed) or (is_tuple and _length(reading) == 1):
            source = reading.source(orbit.arguments[0])
            yield f"`orbit` takes a collection of seeds: for one seed, write `[{source}]`"
    if reading.verdict.code != "wrong-type":
        return
    if any(reading.source(node) == "{}" for node in reading.nodes):
        yield "`{}` is a dict: the empty set is `set()`"
    if reading.verdict.family is None:
        return
    value = unpacked(reading.value)
    if isinstance(reading.answer_type, PointSet) and isinstance(value, str):
        yield 'for the words of a text, write `words("...")`'
    if isinstance(reading.answer_type, PointSet) and is_set(_first(value)):
        yield "the coordinates of a point have an order: put them in round brackets"
    if isinstance(reading.answer_type, Squares) and _first(_first(_first(value))) is None:
        yield "the answer is a list of squares: put a single one in brackets too"


def _is_text(node: Node) -> bool:
    return isinstance(node, tree.Constant) and isinstance(node.value, str)


def _first(value: Value) -> Value | None:
    return next(iter(value), None) if isinstance(value, (list, tuple, frozenset)) else None


def _field_as_group(reading: Reading) -> Iterator[str]:
    for graph in (node for node in reading.calls("cayley", "lift") if node in reading.around()):
        match reading.meaning(graph.arguments[0]):
            case tree.Call(tree.Name("GF"), [tree.Constant(int(order))]):
                prime, degree = prime_power(order) or (0, 0)
                element = "int(coefficients(x))" if degree > 1 else "int(x)"
                group = f"cyclic({', '.join([str(prime)] * degree)})"
                yield f"its additive group is `{group}`, in which x is `{element}`"


def _unquoted_words(reading: Reading) -> Iterator[str]:
    if (length := _wanted_length(reading)) > 1 and _length(reading) == 1:
        for node in reading.nodes:
            if isinstance(node, tree.Constant) and node.stop - node.start >= length:
                word = reading.text[node.start : node.stop].lstrip("[{( ")[:length]
                if word.isdecimal():
                    yield f'a number is one coordinate: put a word in quotes, as in "{word[:40]}"'


def _joined_points(reading: Reading) -> Iterator[str]:
    """`+` and `*` on tuples give points that are some times too long."""
    length = _wanted_length(reading)
    if length and (found := _length(reading)) > length and found % length == 0:
        for node in reading.nodes:
            made = node.items if isinstance(node, tree.Display) else []
            for point in [node.element] if isinstance(node, tree.Comprehension) else made:
                match point:
                    case tree.Binary(left, "+", right) if _may_be_tuple(left):
                        fixed = f"vec({reading.source(left)}) + {reading.source(right)}"
                        yield f"`+` joins tuples and lists: to add their entries, write `{fixed}`"
                    case tree.Binary(tree.Constant(k), "*", v) | tree.Binary(
                        v, "*", tree.Constant(k)
                    ):
                        fixed = f"{show(k)} * vec({reading.source(v)})"
                        yield f"`*` repeats a tuple or a list: to scale it, write `{fixed}`"


def _too_few_coordinates(reading: Reading) -> Iterator[str]:
    """The families of words say this themselves."""
    length = _wanted_length(reading) if isinstance(reading.answer_type, Vectors) else 0
    if length and 0 < (found := _length(reading)) < length:
        yield padding_hint(length - found)


def _may_be_tuple(node: Node) -> bool:
    return isinstance(node, (tree.Name, tree.Display, tree.Subscript)) or called(node) == "tuple"


def _wanted_length(reading: Reading) -> int:
    """The number of coordinates of a point, if the answer as a whole has another; or else 0."""
    if reading.verdict.family is None or reading.verdict.code != "wrong-length":
        return 0
    return reading.answer_type.length if isinstance(reading.answer_type, PointSet) else 0


def _length(reading: Reading) -> int:
    """The number of coordinates of the answer's points, or 0 if some may count as several."""
    outline = shape(as_form(reading.value)) if _wanted_length(reading) else None
    if outline is None or any(field and field.degree > 1 for field in outline.fields):
        return 0
    return outline.width


SUSPECTS = (
    _range_as_member,
    _unpacked_number,
    _wrong_brackets,
    _field_as_group,
    _unquoted_words,
    _joined_points,
    _too_few_coordinates,
)
