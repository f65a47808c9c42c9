"""The exam's answers that are points in the plane or in space."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from certlang.exam.shapes import Task, fields, form_key, int_array, loose_ints, need
from certlang.values.form import Form
from certlang.values.points import as_points
from certlang.values.types import Array, Value

GRID = 10_000
LARGEST_ENTRY = 1000
MOST_EXPANDED = 60_000
MOST_QUADRATIC = 20_000


def corners(task: Task, answer: Any) -> Value:
    n = task["n"]
    if not isinstance(answer, dict):
        return int_array(answer and task.items(answer, "points"), (2,), 0, n - 1, "point")
    from certlang.exam.digits import digit_values
    from certlang.expanders.integers.diagonals import diagonals

    spec = answer[form_key(answer, "diff_set")]
    if isinstance(spec, dict):
        differences = digit_values(task, spec, 1 - n, n - 1).tolist()
    else:
        differences = loose_ints(spec, "`diff_set`")
    form = diagonals(frozenset(differences), n)
    task.limit(form.size(), MOST_EXPANDED, "points")
    return form


def heilbronn(task: Task, answer: Any) -> Array:
    need(task["n"] >= 3, "a triangle needs three points")
    return int_array(task.items(answer, "points"), (2,), 0, GRID, "point")


def kissing(task: Task, answer: Any) -> Value:
    quadratic = task.allows("quadratic")
    if isinstance(answer, dict) and "quadratic_vectors" in answer:
        need(quadratic, "this instance does not take `quadratic_vectors`")
        return _quadratic_vectors(task, answer)
    return _vectors(task, answer, strict=quadratic and task.capped)


def kissing_theta(task: Task, answer: Any) -> Value:
    has_roots = isinstance(answer, dict) and "quadratic_vectors" in answer and "orbit" not in answer
    need(not has_roots, "this instance does not take `quadratic_vectors`")
    vectors = _vectors(task, answer, strict=False)
    if task.capped and abs(task["cos100"]) >= 100 and not isinstance(vectors, Form):
        # The exam now counts repeats. Each gets a length of its own, which changes no angle.
        units = vectors // np.maximum(np.gcd.reduce(vectors, axis=1, keepdims=True), 1)
        return units * np.arange(1, len(units) + 1)[:, None]
    return vectors


def _vectors(task: Task, answer: Any, strict: bool) -> Array | Form:
    task.limit(task["d"], 16, "dimensions")
    if not isinstance(answer, dict):
        listed = task.items(answer, "vectors", MOST_QUADRATIC if strict else None)
        return _entries(task, listed, (task["d"],))
    from certlang.expanders.symmetric.arrangements import arrangements
    from certlang.expanders.symmetric.signs import signs

    seeds = task.items(answer[form_key(answer, "orbit")], "generators")
    flags = [answer.get(flag, True) for flag in ("perms", "signs")]
    if strict:
        fields(answer, "an orbit", {"orbit"}, {"perms", "signs"})
        need(all(type(flag) is bool for flag in flags), "`perms` and `signs` must be booleans")
    else:
        seeds = [loose_ints(task.items(seed, "entries"), "a generator") for seed in seeds]
    form: Form = as_points(_entries(task, seeds, (task["d"],)))
    closures: tuple[Callable[[Form], Form], ...] = arrangements, signs
    for wanted, close in zip(flags, closures, strict=True):
        form = close(form) if wanted else form
        task.limit(form.size(), MOST_QUADRATIC if strict else MOST_EXPANDED, "vectors")
    return form


def _entries(task: Task, vectors: list[Any], shape: tuple[int, ...]) -> Array:
    largest = LARGEST_ENTRY if task.capped else 1 << 62
    return int_array(vectors, shape, -largest, largest, "vector")


def _quadratic_vectors(task: Task, answer: dict[str, Any]) -> Form:
    from certlang.families.kissing.listed import QuadraticVectors

    task.limit(task["d"], 16, "dimensions")
    spec = answer[form_key(answer, "quadratic_vectors", alone=True)]
    fields(spec, "`quadratic_vectors`", {"radicand", "vectors"})
    need(type(spec["radicand"]) is int and spec["radicand"] == 3, "`radicand` must be 3")
    vectors = task.items(spec["vectors"], "vectors", MOST_QUADRATIC)
    return QuadraticVectors(_entries(task, vectors, (task["d"], 2)), 3)
