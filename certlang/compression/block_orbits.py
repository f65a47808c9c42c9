"""Blocks and edges as orbits under permutations of the points, with or without exceptions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

import numpy as np

from certlang.compression.automorphisms import Structure, automorphisms
from certlang.compression.blocks import Blocks, block_list, block_set
from certlang.compression.code import (
    SUM,
    Code,
    call,
    operation,
    union,
)
from certlang.compression.generators import Symmetry, chosen, symmetries_among, with_powers
from certlang.compression.lifts import lifts
from certlang.compression.near_symmetry import allowance, mended, near_maps
from certlang.compression.permutations import permutation_code
from certlang.compression.rows import distinct, without, work
from certlang.compression.search import Search
from certlang.values.types import Array

_MOST_COLUMNS = 64
_MOST_POINTS = 2000
_MOST_LOOSE_ENDS = 8


def orbits(search: Search, blocks: Blocks, are_edges: bool) -> Iterator[Code]:
    total = int(blocks.starts[-1])
    row_cost = block_list(blocks.picked(np.arange(0, total, total // 64 + 1))).cost / min(total, 64)
    with search.share(0.5):
        usual = symmetries_among(search, blocks.usual_maps(), blocks.moves, permutation_code)
    yield from _orbit_codes(search, blocks, usual, row_cost)
    structure = Structure(np.zeros(blocks.count, np.int64), blocks.tables)
    with search.share(0.8):
        found = list(with_powers(search, automorphisms(search, structure)))
    own = symmetries_among(search, found, blocks.moves, permutation_code)
    if own:
        yield from _orbit_codes(search, blocks, usual + own, row_cost)
    if are_edges:
        yield from lifts(blocks, chain(blocks.usual_maps(), found))


def _orbit_codes(
    search: Search, blocks: Blocks, symmetries: list[Symmetry], row_cost: float
) -> Iterator[Code]:
    choice = chosen(search, symmetries, row_cost)
    if choice is not None:
        seeds = block_list(blocks.picked(choice.seeds), as_sets=True).named("seeds")
        parts = [call("orbit", seeds, *choice.maps, note="orbits")]
        if len(choice.rest):
            parts.append(Code(block_set(*blocks.picked(choice.rest)), note="exceptions"))
        yield union(parts)


def near_orbits(search: Search, blocks: Blocks, are_edges: bool) -> Iterator[Code]:
    """Orbits or a lift, with a few blocks added or taken away. All blocks have one size."""
    rows = blocks.tables[0]

    def moved(images: Array, part: Array) -> Array:
        work(part.size, 25)
        return np.sort(images[part], axis=1)

    maps = chain(blocks.usual_maps(), _near_maps(search, blocks))
    guesses: Iterator[Array] = islice(mended(rows, (partial(moved, each) for each in maps)), 4)
    if are_edges:
        guesses = chain(guesses, _regular_graphs(blocks))
    else:
        guesses = chain(_balanced(blocks), guesses)
    for made in guesses:
        if search.left <= 0:
            return
        surplus, missing = without(made, rows), without(rows, made)
        with search.share(0.12):  # a wrong guess would use up any share
            codes = list(orbits(search, Blocks([made]), are_edges))
        for code in codes:
            code = call("set", call("map", "set", code)) if "orbits" not in code.notes else code
            if len(surplus):
                code = operation("-", SUM, [code, block_set(surplus)], note="exceptions")
            yield union([code, block_set(missing)], note="exceptions") if len(missing) else code


def _near_maps(search: Search, blocks: Blocks) -> Iterator[Array]:
    rows = blocks.tables[0]
    if blocks.count <= _MOST_COLUMNS:
        incidence = np.zeros((len(rows), blocks.count), np.int64)
        np.put_along_axis(incidence, rows, 1, axis=1)
        yield from (sources for sources, _ in near_maps(search, incidence, np.array([[0, 1]])))


def _balanced(design: Blocks) -> Iterator[Array]:
    """The design with a few blocks changed, so that the pairs lie in equally many."""
    rows = design.tables[0]
    if design.count > _MOST_POINTS or rows.shape[1] < 3:
        return
    work(rows.size * rows.shape[1] + design.count**2, 30)
    first, second = (rows[:, side] for side in np.triu_indices(rows.shape[1], 1))
    counts = np.zeros((design.count, design.count), np.int64)
    np.add.at(counts, (first, second), 1)
    usual = np.bincount(counts[counts > 0]).argmax()
    is_surplus = (counts[first, second] > usual).all(axis=1)
    points = np.unique(rows)
    lacking = np.triu(counts[np.ix_(points, points)] < usual, 1)
    pairs = np.argwhere(lacking)
    if len(pairs) > allowance(len(rows)) * first.shape[1]:
        return
    work(len(pairs) * (len(points) + 2000))
    lacking |= lacking.T | np.eye(len(points), dtype=bool)
    cliques = [points[lacking[u] & lacking[v]] for u, v in pairs]
    added = [clique for clique in cliques if len(clique) == rows.shape[1]]
    if not is_surplus.all() and (added or is_surplus.any()):
        yield distinct(np.vstack([rows[~is_surplus], *added]))


def _regular_graphs(graph: Blocks) -> Iterator[Array]:
    """The ways to give every vertex the usual degree by changing a few edges."""
    edges = graph.tables[0]
    work(edges.size, 20)
    degrees = np.bincount(edges.ravel())
    usual = np.bincount(degrees[degrees > 0]).argmax()
    kept = edges[(degrees[edges] <= usual).any(axis=1)]
    lack = (usual - np.bincount(kept.ravel(), minlength=graph.count)) * (degrees > 0)
    if lack.min() < 0 or lack.sum() > _MOST_LOOSE_ENDS or (degrees[edges] == usual).all():
        return
    for pairs in _pairings(np.repeat(np.arange(graph.count), lack).tolist()):
        made = distinct(np.concatenate([kept, np.array(pairs, np.int64).reshape(-1, 2)]))
        if len(made) == len(kept) + len(pairs):
            yield made


def _pairings(ends: list[int]) -> Iterator[list[tuple[int, int]]]:
    if not ends:
        yield []
    for index, other in enumerate(ends):
        if index and other != ends[index - 1]:
            rest = ends[1:index] + ends[index + 1 :]
            yield from ([(ends[0], other), *pairs] for pairs in _pairings(rest))
