"""The usual layouts of each type of answer. A module is imported when its type is first read."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from certlang.families.answers import objects, structures
from certlang.families.answers.matrices import NumberedGraph, Permutation, SignMatrix
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows
from certlang.problems.answer_type import Type
from certlang.values.types import Value

# Each names a function from `Rows` to an answer. Its module may also have `read_text`,
# `read_object` and `read_json`, for formats of its own.
_LAYOUTS: dict[type[Type], str] = {
    objects.Words: "words:words",
    objects.IntegerSet: "integers:integers",
    objects.GridPoints: "coordinates:grid_points",
    objects.PlanePoints: "coordinates:plane_points",
    objects.Vectors: "vectors:vectors",
    objects.Colouring: "colourings:colouring",
    objects.Graph: "graphs:edges",
    objects.Blocks: "designs:blocks",
    objects.Squares: "squares:squares",
    objects.Scheme: "schemes:triples",
    objects.Signs: "sequences:signs",
    NumberedGraph: "numbered_graphs:graph",
    SignMatrix: "matrices:sign_matrix",
    Permutation: "matrices:permutation",
}


class Layout(NamedTuple):
    """The readers of one type. Any but the first gives None for what is not its format."""

    from_rows: Callable[[Rows], Value]
    from_text: Callable[[str, str | None, Reading], Value | None]
    from_object: Callable[[dict[str, Value], Reading], Value | None]
    from_json: Callable[[Value, Reading], Value | None]
    takes_list: bool


def layout_for(kind: Type) -> Layout:
    name, function = _LAYOUTS.get(type(kind), "plain:value").split(":")
    module = import_module(f"{__name__}.{name}")
    text, fields, json = (
        getattr(module, f"read_{x}", _not_mine) for x in ("text", "object", "json")
    )
    takes_list = isinstance(kind.structure, (structures.Items, structures.Record))
    return Layout(getattr(module, function), text, fields, json, takes_list)


def _not_mine(*_: object) -> None:
    return None
