"""The parameters of a declared family: their domain, the original ones, and seeded variations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from random import Random

from certlang.families.declared.annotations import INTEGER, type_of
from certlang.families.declared.evaluation import Evaluation
from certlang.families.declared.reading import Definition
from certlang.problems.answer_type import Reading
from certlang.runtime.budget import charge
from certlang.runtime.errors import Invalid, Malformed
from certlang.syntax.tree import Clause, Keyword
from certlang.values.containers import listed, size_of
from certlang.values.text import cut, show
from certlang.values.types import Dict, List, Value

MOST_TRIES = 1000


def original(definition: Definition) -> dict[str, Value] | None:
    """The parameters that the file gives as those of its source, if it does."""
    for clause in definition.clauses("original"):
        evaluation = Evaluation(definition, {})
        stated = (node for node in clause.expressions if isinstance(node, Keyword))
        return {node.name: evaluation.value(node.value) for node in stated}
    return None


def complete(definition: Definition, given: Mapping[str, Value]) -> dict[str, Value]:
    """All the parameters, typed and within their domain. None at all means the original ones."""
    given = given or original(definition) or {}
    name, declared = definition.name, definition.parameters
    hint = f"the parameters of {name} are {', '.join(declared) or 'none'}"
    for key in (key for key in given if key not in declared):
        raise Malformed("bad-parameter", f"{name} has no parameter `{cut(str(key))}`", hint)
    evaluation, params = Evaluation(definition, {}), {}
    for key, parameter in declared.items():
        if key in given:
            value = given[key]
        elif parameter.default:
            value = evaluation.value(parameter.default)
        else:
            raise Malformed("bad-parameter", f"{name} needs the parameter `{key}`", hint)
        kind = type_of(parameter.annotation, evaluation) if parameter.annotation else INTEGER
        try:
            params[key] = kind.conform(value, Reading(f"the parameter `{key}`", written=True))
        except (Malformed, Invalid) as stop:
            untyped = f"a parameter is an integer unless the file gives a type, as in `{key}: str`"
            hint = hint if parameter.annotation else untyped
            raise Malformed("bad-parameter", f"{name}: {stop.message}", hint) from None
        evaluation.bind(key, params[key])
    for clause in definition.clauses("assume"):
        if not evaluation.holds(clause):
            values = ", ".join(f"{key} = {show(value, 40)}" for key, value in params.items())
            message = f"{name} assumes that {definition.message(clause)}, but has {values}"
            raise Malformed("bad-parameter", message)
    return params


def variations(definition: Definition, first_seed: int = 0) -> Iterator[dict[str, Value]]:
    """The original, and then what the seeds draw in turn, without repeats."""
    seen: set[Value] = set()
    first = original(definition)
    if first is not None or all(p.default for p in definition.parameters.values()):
        yield from _new(definition, first or {}, seen)
    for seed in range(first_seed, first_seed + MOST_TRIES) if definition.clauses("vary") else ():
        if (choice := _draw(definition, seed, None, None)) is not None:
            yield from _new(definition, choice, seen)


def drawn(definition: Definition, seed: int) -> dict[str, Value] | None:
    """The parameters that one seed gives, or None if they are outside the domain."""
    choice = _draw(definition, seed, None, None)
    return None if choice is None else next(_new(definition, choice, set()), None)


def ladder(definition: Definition) -> Iterator[dict[str, Value]]:
    """A problem for each rung. Parameters that the ladder leaves open are drawn as usual."""
    for clause in definition.clauses("ladder"):
        for rung in Evaluation(definition, {}).members(clause.expressions[0]):
            draws = (_draw(definition, seed, clause, rung) for seed in range(MOST_TRIES))
            found = (p for drawn in draws if drawn for p in _new(definition, drawn, set()))
            if (params := next(found, None)) is None:
                raise definition.fault(f"the rung {show(rung)} gives no problem", clause)
            yield params


def _new(
    definition: Definition, drawn: Mapping[str, Value], seen: set[Value]
) -> Iterator[dict[str, Value]]:
    """The completed parameters, unless they were seen before or are outside the domain."""
    missing = [k for k, p in definition.parameters.items() if k not in drawn and not p.default]
    if missing:
        message = f"no `vary` or `original` gives a value to `{missing[0]}`"
        raise definition.fault(message, definition.header)
    try:
        params = complete(definition, drawn)
    except Malformed:
        return
    if Dict(params) not in seen:
        seen.add(Dict(params))
        yield params


def _draw(
    definition: Definition, seed: int, ladder: Clause | None, rung: Value
) -> dict[str, Value] | None:
    """None if some `vary` has nothing to choose from."""
    random = Random(seed)

    def sample(items: Value, count: Value) -> List:
        pool = items if isinstance(items, range) else listed(items)
        size = size_of(pool)
        if type(count) is not int or not 0 <= count <= size < 1 << 62:
            raise Malformed("domain", f"`sample` cannot take {show(count)} of {show(size)} members")
        charge(2000 * count, "drawing a sample")
        return List(random.sample(pool, count))

    evaluation = Evaluation(definition, {"sample": sample})
    drawn = evaluation.unpack(ladder, rung) if ladder else {}
    for clause in definition.clauses("vary"):
        if drawn.keys().isdisjoint(definition.targets(clause)):
            choices = evaluation.members(clause.expressions[0])
            if not (count := size_of(choices)):
                return None
            drawn |= evaluation.unpack(clause, choices[random.randrange(count)])
    stated = original(definition) or {}
    kept = {k: v for k, v in stated.items() if not definition.parameters[k].default}
    return kept | {key: value for key, value in drawn.items() if key in definition.parameters}
