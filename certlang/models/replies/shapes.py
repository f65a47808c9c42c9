"""How the answer to a problem is nested, which steers the reading of a boxed answer."""

from __future__ import annotations

from typing import Literal, NamedTuple

from certlang.families.answers import objects, structures
from certlang.families.answers.matrices import NumberedGraph, SignMatrix
from certlang.problems.answer_type import Type
from certlang.problems.family import Family


class Shape(NamedTuple):
    """The kinds of cell are "number", "label", "sign", "truth", "formula", "word" and "point".

    A "list" has one part, a "record" a part for each place, and "either" its options, which spell
    one object. Those of a "choice" may differ in meaning. A "set" is a list that must be written
    in brackets.
    """

    kind: str
    parts: tuple[Shape, ...] = ()
    length: int | None = None

    def allows(self, kind: str) -> bool:
        return self.kind == kind or any(part.allows(kind) for part in self.parts)


LonePart = Literal["number", "member"]
NUMBER = Shape("number")
LABEL = Shape("label")


def list_of(item: Shape, length: int | None = None) -> Shape:
    return Shape("list", (item,), length)


def shape_of(problem: Family) -> Shape:
    return _of_type(problem.answer_type)


def _spellings(shape: Shape) -> Shape:
    """A built-in object is the same whichever option it is written in."""
    kind = "either" if shape.kind == "choice" else shape.kind
    return Shape(kind, tuple(map(_spellings, shape.parts)), shape.length)


def _of_type(kind: Type) -> Shape:
    match kind:
        case objects.Colouring():
            return Shape("either", (list_of(Shape("set", (NUMBER,))), _of_type(kind.structure)))
        case SignMatrix():
            words = list_of(Shape("word", length=kind.columns), kind.rows)
            return Shape("either", (_of_type(kind.structure), words))
        case NumberedGraph():
            rows = list_of(Shape("word", length=kind.order), kind.order)
            return Shape("either", (_of_type(kind.word), rows, list_of(list_of(NUMBER, 2))))
        case objects.Object():
            return _spellings(_of_type(kind.structure))
        case structures.Items():
            return list_of(_of_type(kind.item), kind.length)
        case structures.Record():
            return Shape("record", tuple(map(_of_type, kind.parts)), len(kind.parts))
        case structures.Dictionary():
            return list_of(_of_type(structures.Record((kind.key, kind.value))))
        case structures.Either():
            return Shape("choice", (_of_type(kind.first), _of_type(kind.second)))
        case structures.Word():
            return Shape("word", length=kind.length)
        case structures.Point():
            return Shape("point", length=kind.length)
        case structures.Label():
            return LABEL
        case structures.Sign():
            return Shape("sign")
        case structures.Formula():
            return Shape("formula")
        case structures.OneOf() if isinstance(kind.values.ordered[0], (str, bool)):
            return Shape("word" if isinstance(kind.values.ordered[0], str) else "truth")
        case structures.Number() | structures.OneOf():
            return NUMBER
    raise TypeError(f"no reading of replies is known for {kind.describe()}")
