"""Which structures are looked for in the answer of each family."""

from __future__ import annotations

from typing import Any

import numpy as np

from certlang.compression import (
    affine,
    block_orbits,
    blocks,
    colourings,
    grids,
    integers,
    literals,
    orbits,
    products,
    quadrics,
    schemes,
    sequences,
    shells,
    shuffles,
    spans,
    squares,
    vectors,
)
from certlang.compression.code import Code, shortest
from certlang.compression.rows import distinct
from certlang.compression.search import Search, ranked
from certlang.values.types import Array

# Cheap ones come first, since the search may run out of steps.
RECOGNISERS = (
    integers.numerals,
    integers.digit_words,
    shells.arrangements,
    spans.cosets,
    shells.shells,
    products.products,
    spans.weight_classes,
    quadrics.quadrics,
    orbits.orbits,
    orbits.near_orbits,
    shuffles.shuffled_products,
    affine.affine_orbits,
)
_LARGEST_LABEL = 1 << 22


def candidates(family: Any, tables: list[Array], search: Search) -> list[Code]:
    """Expressions for an answer in the normal form of `tables_of`. The first is a literal."""
    if not tables:
        return [Code("[]")]
    name, rows = family.name, tables[0]
    if name in ("covering", "degdiam"):
        return _blocks(search, tables, are_edges=name == "degdiam")
    if name == "matmul":
        codes = schemes.scheme(search, rows, family.shape)
        if family.over is None or family.over.degree == 1:
            return codes
        return [Code(f"[{family.over}(t) for t in ", code, "]") for code in codes]
    if name == "corners":
        return _grid(search, rows, family.n)
    if hasattr(family, "alphabet"):
        return search.candidates(rows, family.alphabet)
    if name == "lineq":
        return search.candidates(rows, None)
    if name.startswith("heilbronn"):
        return vectors.plane_points(search, rows)
    if name.startswith("kissing"):
        return vectors.vectors(search, rows) if _are_distinct(rows) else [literals.row_list(rows)]
    finders = {
        "mols": squares.squares,
        "schur": colourings.colouring,
        "labs": sequences.sign_sequence,
    }
    return finders[name](search, rows)


def _are_distinct(rows: Array) -> bool:
    return len(distinct(rows)) == len(rows)


def _grid(search: Search, rows: Array, side: int) -> list[Code]:
    if rows.dtype == object or side >= 1 << 30:
        return search.candidates(rows, None)
    found = list(search.offers([grids.diagonals(search, rows, side)]))
    if found and found[0].cost < len(rows) // 20:
        return [literals.point_set(rows), *found]
    found += search.offers(f(search, rows, side) for f in (grids.numbered_cells, grids.tiles))
    return search.candidates(rows, None) + found


def _blocks(search: Search, tables: list[Array], are_edges: bool) -> list[Code]:
    found = [blocks.block_list(tables)]
    if not all(t.size and t.min() >= 0 and t.max() < _LARGEST_LABEL for t in tables):
        return found
    if are_edges and np.max(tables[0]) < 4 * len(tables[0]):
        found = [shortest([*found, blocks.neighbour_lists(tables[0])])]
    if all(map(_are_distinct, tables)):
        given = blocks.Blocks(tables)
        found += search.offers([block_orbits.orbits(search, given, are_edges)])
        best = ranked(found)[0]
        if len(tables) == 1 and best.cost > 200 and (not best.notes or "exceptions" in best.notes):
            found += search.offers([block_orbits.near_orbits(search, given, are_edges)])
    return found
