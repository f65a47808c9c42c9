"""A problem of a family file, with parameters that the caller left to the data."""

from __future__ import annotations

from collections.abc import Mapping

from certlang.families.declared.annotations import type_of
from certlang.families.declared.evaluation import Evaluation
from certlang.families.declared.parameters import original
from certlang.families.declared.reading import Definition
from certlang.problems.answer_type import Type
from certlang.values.types import Value


def left_open(definition: Definition, params: Mapping[str, Value]) -> list[str]:
    """The bare name of a problem with no objective stays its original, which is the puzzle."""
    if not params and definition.objective is None and definition.clauses("original"):
        return []
    return [k for k, p in definition.parameters.items() if k not in params and not p.default]


def open_type(definition: Definition, params: Mapping[str, Value]) -> Type:
    """The type of the answer, with the names of the open parameters as sizes."""
    unknown = frozenset(definition.parameters.keys() - params.keys())
    return type_of(definition.given.expressions[0], Evaluation(definition, params), unknown)


def original_that_fits(
    definition: Definition, sizes: Mapping[str, int], least: Mapping[str, int]
) -> dict[str, Value] | None:
    """The original parameters, if they have these sizes and are at least these bounds."""
    stated = original(definition) or {}
    fits = all(stated.get(name) == size for name, size in sizes.items())
    fits &= all(type(stated.get(k)) is int and stated[k] >= bound for k, bound in least.items())
    return stated if stated and fits else None
