"""The exam's other answers: integers, colours, graphs, blocks, squares, schemes and signs."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from certlang.exam.shapes import Task, form_key, int_array, loose_ints, loose_list, need
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.types import Array, Value

MOST_VERTICES = 4000


def lineq(task: Task, answer: Any) -> Array:
    if not isinstance(answer, dict):
        return int_array(answer and task.items(answer, "integers"), (), 1, task["n"], "entry")
    from certlang.exam.digits import digit_values

    return digit_values(task, answer[form_key(answer, "digits")], 1, task["n"])


def schur(task: Task, answer: Any) -> Array:
    return int_array(task.items(answer, "colours", 200_000), (), 0, task["k"] - 1, "entry")


def degdiam(task: Task, answer: Any) -> Value:
    if isinstance(answer, dict):
        return _cayley(task, answer[form_key(answer, "cayley")])
    edges = int_array(task.items(answer, "edges"), (2,), 0, MOST_VERTICES - 1, "edge")
    backward = np.flatnonzero(edges[:, 0] >= edges[:, 1])
    need(not len(backward), "the edge %s does not have u < v", edges[backward[:1]].ravel())
    repeat = arrays.first_repeat(edges)
    need(repeat is None, f"the edge {repeat and edges[repeat[0]].tolist()} is listed twice")
    degrees = np.bincount(edges.ravel())
    need(degrees.all(), f"the vertex {degrees.argmin()} is on no edge")
    return edges


def _cayley(task: Task, spec: Any) -> Form:
    from certlang.algebra.groups import Cyclic, DirectProduct
    from certlang.expanders.graphs.lift import cayley

    complete = isinstance(spec, dict) and "moduli" in spec and "generators" in spec
    need(complete, "`cayley` must be an object with `moduli` and `generators`")
    moduli = loose_ints(spec["moduli"], "`moduli`")
    need(moduli and min(moduli) >= 1, "`moduli` must be one or more positive integers")
    axes = [axis for axis, modulus in enumerate(moduli) if modulus > 1]
    task.limit(math.prod(moduli[axis] for axis in axes[:64]), MOST_VERTICES, "vertices")
    steps = set()
    for generator in loose_list(spec["generators"], "`generators`"):
        entries = loose_list(generator, "a generator")
        need(len(entries) >= len(moduli), "the generator %s is too short", entries)
        step = loose_ints(entries[: len(moduli)], "a generator")
        steps.add(tuple(step[axis] % moduli[axis] for axis in axes))
    generators = [step for step in sorted(steps) if any(step)]
    need(generators, "the graph has no edges")
    return cayley(DirectProduct(*(Cyclic(moduli[axis]) for axis in axes)), generators)


def covering(task: Task, answer: Any) -> Array:
    listed = task.items(answer, "blocks", 20_000)
    blocks = np.sort(int_array(listed, (task["k"],), 0, task["v"] - 1, "block"), axis=1)
    repeats = blocks[:, 1:] == blocks[:, :-1]
    if repeats.any():
        need(False, f"block {repeats.any(axis=1).argmax()} repeats a point")
    return blocks


def mols(task: Task, answer: Any) -> Array:
    n = task["n"]
    return int_array(task.items(answer, "squares"), (n, n), 0, n - 1, "square")


def matmul(task: Task, answer: Any) -> Value:
    n, m, p = task["n"], task["m"], task["p"]
    triples = task.items(answer, "products", 4 * n * m * p)
    if n == m == p:
        return int_array(triples, (3, n * n), -4, 4, "product")
    for index, triple in enumerate(triples):
        is_triple = isinstance(triple, list) and len(triple) == 3
        need(is_triple, "product %s must be a list [u, v, w], but is %s", index, triple)
    from certlang.expanders.sequences.schemes import Scheme

    parts = zip(zip(*triples, strict=True), ((n, m), (m, p), (n, p)), "uvw", strict=True)
    return Scheme(
        [
            int_array(list(part), (a * b,), -4, 4, f"{name} of product").reshape(-1, a, b)
            for part, (a, b), name in parts
        ]
    )


def labs(task: Task, answer: Any) -> Array:
    listed = task.items(answer, "signs")
    signs = arrays.integer_array(listed)
    if signs is None:  # the exam takes 1.0 and -1.0 too
        whole = [int(x) if type(x) is float and abs(x) == 1 else x for x in listed]
        signs = int_array(whole, (), -1, 1, "entry")
    # The family refuses any other number, but would read zeros and ones as bits.
    need(signs.ndim == 1 and len(signs.nonzero()[0]) == len(signs), "each entry must be 1 or -1")
    return signs
