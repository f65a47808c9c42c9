"""Which structures are looked for in each type of answer."""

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
    matrices,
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
from certlang.families.answers import objects
from certlang.families.answers.matrices import Permutation, SignMatrix
from certlang.families.answers.structures import Items, Number, Sign, Word, cell_types
from certlang.problems.answer_type import Type
from certlang.values.text import DIGITS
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
    rows = tables[0]
    match kind := family.answer_type:
        case objects.Graph():
            return _blocks(search, tables, are_edges=True)
        case objects.Blocks():
            return _blocks(search, tables, are_edges=False)
        case objects.Scheme():
            codes = schemes.scheme(search, rows, (kind.n, kind.m, kind.p))
            if (over := family.params.get("over")) is None or over.degree == 1:
                return codes
            return [Code(f"[{over}(t) for t in ", code, "]") for code in codes]
        case objects.GridPoints():
            return _grid(search, rows, kind.side)
        case objects.Words():
            return search.candidates(rows, kind.alphabet)
        case objects.PlanePoints():
            return vectors.plane_points(search, rows)
        case objects.Vectors():
            return (
                vectors.vectors(search, rows) if _are_distinct(rows) else [literals.row_list(rows)]
            )
        case objects.Squares():
            return squares.squares(search, rows)
        case objects.Colouring():
            return colourings.colouring(search, rows)
        case objects.Signs():
            return sequences.sign_sequence(search, rows)
        case SignMatrix():
            return matrices.sign_matrix(search, rows)
        case Permutation():
            return matrices.permutation(search, rows)
    return _by_structure(search, rows, kind.structure)


def _by_structure(search: Search, rows: Array, kind: Type) -> list[Code]:
    match kind:
        case Items(Number(), is_set=True):
            return search.candidates(rows, None)
        case Items(item, is_set=True) if rows.shape[1] > 1:
            return search.candidates(rows, _modulus(item))
        case Word("01"):
            return sequences.bit_sequence(search, rows)
        case Items(Sign()):
            return [sequences.sign_list(search, rows)]
    return sequences.number_sequence(search, rows) if rows.ndim == 1 else [literals.row_list(rows)]


def _modulus(item: Type) -> int | None:
    """The size of the alphabet, if the entries of a point are a few symbols from 0 on."""
    match cell_types(item):
        case [Word(str(alphabet))]:
            return len(alphabet)
        case [Number("integer", low=0, high=int(high)) as cell, *others] if set(others) <= {cell}:
            return high + 1 if 0 < high < len(DIGITS) else None
    return None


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
