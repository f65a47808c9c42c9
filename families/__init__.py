"""The families of problems. Each is imported when a problem first names it."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import MISSING, fields
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from certlang.families.built_in import BUILT_IN as BUILT_IN
from certlang.problems.family import Family
from certlang.runtime.errors import Malformed
from certlang.values.text import cut
from certlang.values.types import Value


@cache
def family_class(name: str) -> Any:
    module, attribute = BUILT_IN[name].split(":")
    return getattr(import_module(f"{__name__}.{module}"), attribute)


@cache
def parameters(name: str) -> dict[str, bool]:
    """The parameters of a built-in family, and whether each is required."""
    return {f.name: f.default is MISSING for f in fields(family_class(name)) if f.init}


def missing_parameters(name: str, given: Container[str] = ()) -> list[str]:
    """The required parameters of a built-in family that are not among those given."""
    return [key for key, required in parameters(name).items() if required and key not in given]


def make_problem(name: str, params: Mapping[str, Value]) -> Family:
    """The problem `name(params)`, built in or declared in a family file."""
    params = dict(params)
    params.pop("representation", None)  # this option of the exam only limits its answers' spelling
    if name not in BUILT_IN:
        return _declared_problem(name, params)
    for value in params.values():
        if type(value) is not int or value >> 64:
            return _built_in_problem(name, params)
    return _usual_problem(name, *params.items())


@lru_cache(maxsize=256)
def _usual_problem(name: str, *params: tuple[str, int]) -> Family:
    return _built_in_problem(name, dict(params))


def _built_in_problem(name: str, params: Mapping[str, Value]) -> Family:
    known = parameters(name)
    unknown = [f"has no parameter `{cut(key)}`" for key in params if key not in known]
    missing = [f"needs the parameter `{key}`" for key in missing_parameters(name, params)]
    if unknown or missing:
        hint = f"the parameters of {name} are {', '.join(known)}"
        raise Malformed("bad-parameter", f"{name} {(unknown or missing)[0]}", hint)
    problem = family_class(name)(**params)
    hash(problem)  # an irrational parameter finds its hash now, within the budget, and keeps it
    return problem


def _declared_problem(name: str, params: Mapping[str, Value]) -> Family:
    from certlang.families import declared

    problem = declared.find(name, params)
    if problem is not None:
        return problem
    from difflib import get_close_matches

    near = get_close_matches(cut(name), [*BUILT_IN, *declared.names()], n=1)
    listing = "`certlang problems` lists the families, and --families adds your own"
    hint = f"did you mean `{near[0]}`?" if near else listing
    raise Malformed("unknown-family", f"there is no family called `{cut(name)}`", hint)
