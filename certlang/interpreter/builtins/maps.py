"""Maps that a proof rule can read. Give them to `orbit`, or call them."""

from __future__ import annotations

import numpy as np

from certlang.algebra.maps import Affine, Perm, number_beside
from certlang.interpreter.builtins.arguments import charge_result, integer
from certlang.interpreter.builtins.vectors import field_of, rows_of, vec
from certlang.runtime.errors import Malformed
from certlang.values import arrays
from certlang.values.containers import iterate, listed
from certlang.values.text import counted, show
from certlang.values.types import Value, in_own_order


def _places(name: str, places: Value) -> list[int]:
    entries = iterate(vec(places) if isinstance(places, str) else listed(places), 400)
    return [integer(name, getattr(x, "number", x), 0, "a place") for x in entries]


def _extended(images: list[int], length: int) -> list[int]:
    charge_result(60 * length, 56 * length, "making a permutation")
    return images + list(range(len(images), length))


def perm(images: Value, negate: Value = ()) -> Perm:
    """perm(images, negate=())

    The permutation that sends i to `images[i]`. It moves an integer, the members of a set, or the
    coordinates of a point, after negating those listed in `negate`. Later places are fixed.
    `p * q` is q and then p, and `p^-1` is the inverse.

    Example: perm([1, 2, 0], negate=[0])((10, 20, 30))  #=> vec(30, -10, 20)
    Example: perm([1, 2, 0])({0, 1})  #=> {1, 2}
    """
    given = _places("perm", in_own_order(images, "the images of `perm`"))
    negated = _places("perm", negate)
    if missed := set(range(len(given))) - set(given):
        from_one = sorted(given) == list(range(1, len(given) + 1))
        raise Malformed(
            "not-a-permutation",
            f"{show(given)} is no permutation of 0..{len(given) - 1}: it misses {min(missed)}",
            "places are counted from 0" if from_one else "list each place once",
        )
    if (stray := max(negated, default=-1)) >= len(given):
        message = f"`negate` lists {show(stray)}, but the places are 0..{len(given) - 1}"
        raise Malformed("not-a-permutation", message)
    return Perm(_extended(given, len(given)), negated)


def cycles(*cycles: Value) -> Perm:
    """cycles(cycle, ...)

    The permutation that sends each place of a cycle to the next. No place may occur twice.

    Example: cycles((0, 1, 2), (3, 4))  #=> perm([1, 2, 0, 4, 3])
    """
    following: dict[int, int] = {}
    for cycle in cycles:
        if isinstance(cycle, int):
            hint = "put each cycle in brackets of its own: cycles((0, 1, 2))"
            raise Malformed("wrong-type", f"`cycles` takes cycles, not {show(cycle)}", hint)
        places = _places("cycles", cycle)
        if len(places) > 2:  # a swap is the same both ways
            in_own_order(cycle, "a cycle")
        for place, image in zip(places, places[1:] + places[:1], strict=True):
            if place in following:
                hint = "for cycles that overlap, multiply: cycles((0, 1)) * cycles((1, 2))"
                raise Malformed(
                    "not-a-permutation", f"{show(place)} occurs twice in the cycles", hint
                )
            following[place] = image
    images = _extended([], max(following, default=-1) + 1)
    for place, image in following.items():
        images[place] = image
    return Perm(images)


def affine(M: Value, t: Value = None) -> Affine:
    """affine(M, t=None)

    The map from x to `x @ M + t`, over the field of M if it has one.

    Example: affine([[0, 1], [-1, 0]], (5, 5))((1, 2))  #=> vec(3, 6)
    """
    rows = rows_of("affine", listed(M))
    if not rows:
        raise Malformed("empty", "the matrix of an affine map has no rows")
    shift = (0,) * len(rows[0]) if t is None else vec(t)
    if len(shift) != len(rows[0]):
        raise Malformed(
            "wrong-length",
            f"the matrix has {counted(len(rows[0]), 'column')}, "
            f"but the shift {show(t)} has {counted(len(shift), 'entry', 'entries')}",
        )
    entries = [*rows, shift]
    if (over := field_of("affine", entries)) is None:
        table = np.empty((len(entries), len(shift)), object)
        table[:] = [[arrays.exact_number(x) for x in row] for row in entries]
        table = arrays.narrowed(table)
    else:
        table = np.array([[number_beside(over, x) for x in row] for row in entries], over.dtype)
    return Affine(table[:-1], table[-1], over)
