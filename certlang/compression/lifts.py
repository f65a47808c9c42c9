"""Graphs as lifts of small graphs over a cyclic group."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.compression import literals
from certlang.compression.blocks import Blocks
from certlang.compression.code import (
    ATOM,
    LOOSE,
    Code,
    call,
    comprehension,
)
from certlang.compression.permutations import cycles_of
from certlang.compression.rows import distinct
from certlang.values.types import Array


def lifts(graph: Blocks, maps: Iterator[Array]) -> Iterator[Code]:
    """An automorphism whose cycles have one length makes the graph a lift over a cyclic group."""
    best: dict[bool, Array] = {}  # the longest cycles, among those in natural order and not
    for images in maps:
        if (images == np.arange(graph.count)).any() or (graph.moves(images) < 0).any():
            continue
        cycles = cycles_of(images)
        if len(set(map(len, cycles))) == 1:
            fibres = np.array(cycles)
            is_natural = _label(fibres)[1]
            if len(fibres) < len(best.get(is_natural, images)):
                best[is_natural] = fibres
    for fibres in best.values():
        order = fibres.shape[1]
        base, turn = np.divmod(np.argsort(fibres.ravel())[graph.tables[0]], order)
        steps = (turn[:, 1] - turn[:, 0]) % order
        steps = np.where(base[:, 0] > base[:, 1], -steps % order, steps)
        steps = np.where(base[:, 0] == base[:, 1], np.minimum(steps, order - steps), steps)
        darts = distinct(np.column_stack([np.sort(base, axis=1), steps]))
        yield _lift_code(fibres, darts)


def _label(fibres: Array) -> tuple[Code, bool]:
    """A function for the label of vertex x of fibre u, and whether it is a mere formula."""
    count, order = fibres.shape
    if (fibres.ravel() == np.arange(fibres.size)).all():
        return Code(f"lambda u, x: {order} * u + x % {order}"), True
    if (fibres.T.ravel() == np.arange(fibres.size)).all():
        return Code(f"lambda u, x: u + {count} * (x % {order})"), True
    table = literals.row_list(fibres).named("fibres")
    return Code("lambda u, x: ", table, f"[u][x % {order}]"), False


def _lift_code(fibres: Array, darts: Array) -> Code:
    count, order = fibres.shape
    darts = darts[np.lexsort((darts[:, 0], darts[:, 1]))]
    # `lift` numbers the fibres as the darts first name them.
    in_order = list(dict.fromkeys(darts[:, :2].ravel().tolist())) == list(range(count))
    if count == 1 and (fibres[0] == np.arange(order)).all():
        steps = literals.numbers(darts[:, 2].tolist())
        return call("cayley", f"cyclic({order})", steps, note="a Cayley graph")
    rows = literals.row_list(darts).named("darts")
    if in_order and (fibres.ravel() == np.arange(fibres.size)).all():
        return call("lift", f"cyclic({order})", rows, note="a lift")
    label = Code(_label(fibres)[0], level=LOOSE, name="label").at(ATOM)
    edge = Code("(", label, "(u, x), ", label, "(v, x + a))")
    return Code(comprehension(edge, "u, v, a", rows, f" for x in range({order})"), note="a lift")
