"""Tells which terms, factors and orbits the points of a witness come from. Nothing rests on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.sets.coefficients import Coefficients, over_prime
from certlang.expanders.sets.product import Product
from certlang.expanders.sets.union import Union
from certlang.expanders.symmetric.orbit import Orbit
from certlang.problems.verdict import Refutation
from certlang.runtime.budget import charge, current
from certlang.runtime.errors import Stop
from certlang.values.form import Form
from certlang.values.points import Points, point_rows
from certlang.values.text import cut, in_series, show, word_text
from certlang.values.types import Set, members

_MOST_STEPS = 200_000_000
_MOST_DEPTH = 16  # each level of a deeper form would ask again, and membership there is slow
_MOST_LEVELS = 4


def add_origins(refutation: Refutation, form: Form, words: Sequence[Sequence[int]]) -> None:
    """Add what can be found within a small allowance to the message and the facts."""
    if getattr(form, "depth", 0) > _MOST_DEPTH:
        return
    origins: list[dict[str, Any]] = []
    try:
        with current().capped(_MOST_STEPS):
            for text, origin in _origins(form, Points(*point_rows(list(words))), 0):
                refutation.message += f"; {text}"
                origins.append(origin)
    except Stop:
        pass
    if origins:
        refutation.facts["origins"] = origins


def _origins(form: Form, points: Points, start: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """Follow the points into the form for as long as they stay together."""
    for _ in range(_MOST_LEVELS):
        whole = f"`{form.name}`" if form.name else "the union"
        inner = form.inner if isinstance(form, Coefficients) else form
        if isinstance(form, Product):
            form, first = _differing_factor(form, points)
            points = layout.columns(points, first, first + base.filled_shape(form).width)
            start += first
            span = [start, start + points.width - 1]
            factor = f"the factor `{form.name}`" if form.name else "a factor"
            yield (
                f"they differ in {factor} at coordinates {span[0]}..{span[1]}",
                {"factor": form.name, "coordinates": span},
            )
        elif isinstance(form, Union):
            homes = _homes(form.terms, points)
            terms = [f"{home + 1}{_label(form.terms[home])}" for home in homes]
            yield (
                f"they come from {_each('term', terms)} of {whole}",
                {
                    "union": form.name,
                    "terms": [home + 1 for home in homes],
                },
            )
            if len(set(homes)) > 1:
                return
            form = form.terms[homes[0]]
        elif isinstance(inner, Orbit):
            seeds = members(inner.seeds)
            parts: Iterable[Form] = (Orbit([seed], inner.maps) for seed in seeds)
            if isinstance(form, Coefficients):
                parts = (over_prime(part, form.prime) for part in parts)
            found = [seeds[home] for home in _homes(parts, points)]
            texts = [_seed_text(seed) for seed in found]
            yield f"they lie in {_each('the orbit', texts, ' of')}", {"seeds": found}
            return
        else:
            return


def _differing_factor(product: Product, points: Points) -> tuple[Form, int]:
    """The first factor in which the points are not all equal, and where it starts."""
    column, start = int((points.array != points.array[0]).any(axis=0).argmax()), 0
    charge(500 * len(product.factors) + points.array.size, "explaining the witness")
    for form, power in product.factors:
        width = base.filled_shape(form).width
        if column < start + width * power:
            break
        start += width * power
    return form, column - (column - start) % width


def _homes(parts: Iterable[Form], points: Points) -> list[int]:
    """For each point, the index of the first part that holds it."""
    homes = np.full(len(points.array), -1)
    for index, part in enumerate(parts):
        homes[(homes < 0) & base.holds(part, points)] = index
        if (homes >= 0).all():
            break
    return homes.tolist()


def _label(term: Form) -> str:
    """The term as it was written, if its parts have names."""
    text = term.name
    if text is None and isinstance(term, Product) and any(form.name for form, _ in term.factors):
        powers = [_factor_text(form) + f"^{show(k)}" * (k > 1) for form, k in term.factors[:20]]
        text = " * ".join(powers)
    return f" (`{cut(text, 40)}`)" if text else ""


def _factor_text(form: Form) -> str:
    if form.name is None and isinstance(form, Points) and form.width == 1 and form.size() <= 3:
        return show(Set(form.array[:, 0].tolist()))
    return form.name or "_"


def _seed_text(seed: Any) -> str:
    if isinstance(seed, (tuple, list)):
        return word_text([getattr(entry, "number", entry) for entry in seed])
    return show(seed)


def _each(noun: str, texts: Sequence[str], link: str = "") -> str:
    if len(set(texts)) == 1:
        return f"{noun}{link} {texts[0]}"
    return f"{noun}s{link} {in_series(texts)}"
