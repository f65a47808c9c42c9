"""How the answer to a problem is nested, which steers the reading of a boxed answer."""

from __future__ import annotations

from typing import Any, NamedTuple

from certlang.families import BUILT_IN
from certlang.problems.family import Family


class Shape(NamedTuple):
    """The kinds of cell are "number", "label", "sign", "truth", "formula", "word" and "point".

    A "list" has one part, a "record" a part for each place, and "either" its options. A "set" is
    a list that must be written in brackets.
    """

    kind: str
    parts: tuple[Shape, ...] = ()
    length: int | None = None


NUMBER = Shape("number")
LABEL = Shape("label")


def list_of(item: Shape, length: int | None = None) -> Shape:
    return Shape("list", (item,), length)


def shape_of(problem: Family) -> Shape:
    if problem.name not in BUILT_IN:
        return _of_type(problem.answer_type)  # type: ignore[attr-defined]
    params = problem.params
    match problem.name:
        case "capset" | "shannon":
            return list_of(Shape("point", length=params["d"]))
        case "apfree_q" | "trifference":
            return list_of(Shape("point", length=params["n"]))
        case "lineq":
            return list_of(NUMBER)
        case "schur":
            classes = list_of(Shape("set", (NUMBER,)))
            return Shape("either", (classes, list_of(LABEL)))
        case "labs":
            return list_of(Shape("sign"), params["N"])
        case "kissing" | "kissing_theta":
            return list_of(list_of(NUMBER, params["d"]))
        case "degdiam":
            return list_of(list_of(LABEL, 2))
        case "covering":
            return list_of(list_of(LABEL, params["k"]))
        case "mols":
            return list_of(list_of(list_of(LABEL, params["n"]), params["n"]))
        case "matmul":
            factor = Shape("either", (list_of(list_of(NUMBER)), list_of(NUMBER)))
            return list_of(list_of(factor, 3))
    return list_of(list_of(NUMBER, 2))


def _of_type(kind: Any) -> Shape:
    from certlang.families.declared import types

    match kind:
        case types.Items():
            return list_of(_of_type(kind.item), kind.length)
        case types.Record():
            return Shape("record", tuple(map(_of_type, kind.parts)), len(kind.parts))
        case types.Table():
            return list_of(_of_type(types.Record((kind.key, kind.value))))
        case types.Either():
            return Shape("either", (_of_type(kind.first), _of_type(kind.second)))
        case types.Word():
            return Shape("word", length=kind.length)
        case types.Formula():
            return Shape("formula")
        case types.OneOf() if isinstance(kind.values.ordered[0], (str, bool)):
            return Shape("word" if isinstance(kind.values.ordered[0], str) else "truth")
    return NUMBER
