"""An answer as JSON that the exam accepts, in one of its compact forms if a list is too long."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from certlang.algebra.surds import Surd
from certlang.exam import codes, trifference
from certlang.exam.shapes import need
from certlang.exam.suite import instance_of
from certlang.exam.verify import VARIANTS, exam_claim, parameter_names
from certlang.expanders import base
from certlang.expanders.codes.concatenate import Concatenation
from certlang.expanders.codes.reed_solomon import ReedSolomon
from certlang.expanders.codes.span import Span
from certlang.expanders.sets.product import Product
from certlang.formats.writers import as_array
from certlang.problems.family import Family
from certlang.problems.verdict import Refutation
from certlang.prove import Prover
from certlang.runtime.errors import Malformed
from certlang.values.form import Form
from certlang.values.text import counted
from certlang.values.types import Array, Value

_LONGEST_LISTS = {
    "capset": codes.MOST_POINTS,
    "apfree_q": codes.MOST_POINTS,
    "shannon": codes.MOST_SHANNON_WORDS,
    "trifference": trifference.MOST_TRIFFERENT_WORDS,
}


def exam_answer(family: Family, form: Form) -> Any:
    """The JSON value. Raises Malformed if the exam has no format for this object."""
    try:
        params = _exam_params(family)
        answer = _answer(family, form, params)
        exam_claim(family.name, params, answer)  # the exam's limits are written once, there
    except Malformed as refusal:
        message = f"the exam has no format for this answer to {family.name}: {refusal.message}"
        raise Malformed("no-format", message, "use --to json, or keep the certificate") from None
    return answer


def _exam_params(family: Family) -> dict[str, Any]:
    need(family.name in VARIANTS, "it is not one of the exam's 16 variants")
    instance = instance_of(family)
    if instance is not None:
        return instance.params
    params = dict(family.params)
    if params.get("cos") is not None:
        hundredths = 100 * params.pop("cos")
        params["cos100"] = int(hundredths) if hundredths == int(hundredths) else hundredths
    need(params.get("cos100", 0) >= 0, "it has no negative cosines")
    for name in params.keys() - set(parameter_names(family.name)):
        need(params[name] is None or params[name] is False, f"it has no option `{name}`")
    wider = {"kissing": "quadratic", "trifference": "certified"}
    return params | {"representation": wider.get(family.name)}


def _answer(family: Family, form: Form, params: dict[str, Any]) -> Any:
    name = family.name
    if name in _LONGEST_LISTS:
        if form.size() <= _LONGEST_LISTS[name]:
            return _words(as_array(family, form))
        if name == "shannon":
            return {"factors": [{"words": w, "power": r} for w, r in _shannon_factors(form, 1)]}
        need(name == "trifference", f"it takes at most {_LONGEST_LISTS[name]:,} points")
        _require_valid(family, form, "its compact formats fix choices that this code made")
        return _trifference_certificate(form, params["m"])
    items = as_array(family, form)
    if name in ("kissing", "kissing_theta"):
        return _vectors(items)
    if name == "degdiam":
        return np.sort(_renumbered(items), axis=1).tolist()
    if name == "covering":
        if any(len(set(block)) < params["k"] for block in items.tolist()):
            _require_valid(family, form, "it takes only full blocks")
        return _padded_blocks(items.tolist(), params["v"], params["k"])
    if name == "schur" and not _are_below(items, params["k"]):
        return _renumbered(items).tolist()
    return items.tolist()


def _require_valid(family: Family, form: Form, reason: str) -> None:
    """Where the exam's format changes the object, a wrong answer must not become a right one."""
    outcome = Prover().prove(family, form)
    if isinstance(outcome, Refutation):
        need(False, f"{reason}, and this answer is invalid as it stands: {outcome.message}")


def _are_below(labels: Array, count: int) -> bool:
    return labels.dtype != object and 0 <= labels.min(initial=0) <= labels.max(initial=0) < count


def _renumbered(labels: Array) -> Array:
    numbers: dict[Value, int] = {}
    if labels.dtype == object:
        places = [numbers.setdefault(label, len(numbers)) for label in labels.flat]
        return np.reshape(places, labels.shape)
    return np.unique(labels, return_inverse=True)[1].reshape(labels.shape)


def _words(rows: Array) -> list[str]:
    need(rows.max(initial=0) < 10, "its words have the symbols 0 to 9 only")
    return [bytes(row).decode() for row in (rows + ord("0")).astype(np.uint8)]


def _shannon_factors(form: Form, power: int) -> Iterator[tuple[list[str], int]]:
    if isinstance(form, Product):
        for factor, times in form.factors:
            yield from _shannon_factors(factor, power * times)
        return
    size = counted(form.size(), "word")
    too_large = f"it takes only products of short lists, and a part has {size}"
    need(form.size() <= codes.MOST_SHANNON_WORDS, too_large)
    if form.points().width:
        yield _words(form.points().array), power


def _trifference_certificate(form: Form, m: int) -> dict[str, Any]:
    before, code, after = _unpadded(form)
    linear = code.linear if isinstance(code, Concatenation) else code
    if (
        isinstance(linear, Span)
        and linear.modulus == 3
        and linear.size() <= 3**trifference.MOST_RANK
    ):
        return {"linear_code": _words(np.pad(linear.basis, ((0, 0), (before, after))))}
    outer = code.outer if isinstance(code, Concatenation) else None
    if isinstance(code, Concatenation) and isinstance(outer, ReedSolomon) and outer.field:
        length, spare = outer.width, outer.width - 3 * outer.dimension + 3
        need(spare > 0, "it takes a Reed-Solomon code only if its distance alone is enough")
        # The exam fixes the points and the order of the inner words; the size does not change.
        inner = code.encoded(np.arange(outer.field.order)[:, None])
        spec = {"inner": _words(inner), "inner_n": inner.shape[1], "inner_m": -(-m // spare)}
        modulus = list(outer.field.modulus) if outer.field.degree > 1 else [0, 1]
        return {
            "rs_concat": spec | {"field": modulus, "length": length, "dimension": outer.dimension}
        }
    message = "a long code must be linear, of rank at most 12, or a Reed-Solomon concatenation"
    raise Malformed("no-format", message)


def _unpadded(form: Form) -> tuple[int, Form, int]:
    """The code between runs of zeros, and the lengths of those runs."""
    factors = form.factors if isinstance(form, Product) else ()
    shapes = [base.filled_shape(factor) for factor, _ in factors]
    places = [i for i, shape in enumerate(shapes) if shape.low or shape.high]
    if len(places) != 1 or factors[places[0]][1] != 1:
        return 0, form, 0
    (place,) = places
    widths = [shape.width * power for shape, (_, power) in zip(shapes, factors, strict=True)]
    return sum(widths[:place]), factors[place][0], sum(widths[place + 1 :])


def _vectors(rows: Array) -> Any:
    """Each vector scaled to small integers, or to pairs for a + b sqrt(3). Angles do not change."""
    if rows.dtype != object:
        if np.abs(rows).max(initial=0) > 1000:
            rows = rows // np.gcd.reduce(rows, axis=1, keepdims=True).clip(1)
        return rows.tolist()
    pairs = [_integer_pairs(row) for row in rows.tolist()]
    if any(b for vector in pairs for _, b in vector):
        return {"quadratic_vectors": {"radicand": 3, "vectors": pairs}}
    return [[a for a, _ in vector] for vector in pairs]


def _integer_pairs(vector: list[Value]) -> list[list[int]]:
    need(all(isinstance(x, (int, Fraction, Surd)) for x in vector), "it has no nested roots")
    terms = [dict(x.terms) if isinstance(x, Surd) else {1: Fraction(x)} for x in vector]
    roots = {root for entry in terms for root, factor in entry.items() if factor}
    unit = min(roots, default=1)
    need(roots <= {unit, 3 * unit}, "its coordinates are integers, or a + b sqrt(3)")
    pairs = [[entry.get(unit, 0), entry.get(3 * unit, 0)] for entry in terms]
    scale = math.lcm(*(x.denominator for pair in pairs for x in pair))
    common = math.gcd(*(int(x * scale) for pair in pairs for x in pair)) or 1
    return [[int(x * scale) // common for x in pair] for pair in pairs]


def _padded_blocks(blocks: list[list[int]], v: int, k: int) -> list[list[int]]:
    number = {label: i for i, label in enumerate(sorted({x for block in blocks for x in block}))}
    numbered = ([number[x] for x in block] for block in blocks)
    return [sorted(list(dict.fromkeys([*block, *range(min(k, v))]))[:k]) for block in numbered]
