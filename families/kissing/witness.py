"""Witnesses of a spherical code that is a form, with the terms and orbits that they come from."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from certlang.expanders import base
from certlang.expanders.sets.union import Union
from certlang.expanders.symmetric.orbit import Orbit
from certlang.families.coordinates import point_text
from certlang.families.kissing.angles import Bound, too_close, zero_vector
from certlang.families.kissing.terms import is_isometry
from certlang.problems.verdict import Refutation
from certlang.runtime.errors import Undecided
from certlang.values.form import Form
from certlang.values.points import as_points
from certlang.values.types import Value


def zero_member(form: Form, width: int) -> Refutation:
    (source,) = _sources(form, [[0] * width])
    return zero_vector(width, source and f" (in {source})")


def close_members(
    form: Form, left: Sequence[Value], right: Sequence[Value], bound: Bound
) -> Refutation:
    sources = _sources(form, [list(left), list(right)])
    if not all(sources):
        return too_close(left, right, bound)
    origin = f" (from {' and '.join(dict.fromkeys(sources))})"
    return too_close(left, right, bound, origin, sources=sources)


def _sources(form: Form, members: list[list[Value]]) -> list[str]:
    """Which term of a union, and which orbit, holds each member; "" if there is nothing to say."""
    with suppress(Undecided):  # the witness stands without this
        return [_source(form, member) for member in members]
    return [""] * len(members)


def _source(form: Form, member: list[Value]) -> str:
    point, places = as_points([member]), []
    if isinstance(form, Union):
        place, form = next((i, t) for i, t in enumerate(form.terms) if base.holds(t, point)[0])
        places.append(f"`{form.name}`" if form.name else f"term {place + 1} of the union")
    seeds = form.seed_points if isinstance(form, Orbit) else None
    if isinstance(form, Orbit) and seeds and all(is_isometry(m, len(member)) for m in form.maps):
        reached = base.holds(Orbit(point, form.maps), seeds)
        places.append(f"the orbit of {point_text(seeds.array[reached.argmax()].tolist())}")
    return " in ".join(reversed(places))
