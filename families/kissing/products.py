"""The rule for spherical codes that are unions of products, and of parts of proved codes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, combinations, product
from math import prod
from typing import NamedTuple

from certlang.expanders import base, layout
from certlang.expanders.sets.counting.columns import Column, columns_of
from certlang.expanders.sets.counting.runs import trimmed
from certlang.expanders.sets.product import form_of, run_of
from certlang.expanders.sets.subset import Subset
from certlang.families.kissing.angles import Bound
from certlang.families.kissing.family import SphericalCode
from certlang.families.kissing.greatest import WHAT, Codes, Greatest, Shell, Vector, shells_of
from certlang.families.kissing.witness import close_members, zero_member
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge
from certlang.values.form import Form
from certlang.values.text import counted
from certlang.values.types import Value

_FEW_VECTORS = 1 << 11  # which the kernel tests at once
_MOST_PIECES = 1000
_MOST_COPIES = 8  # of a factor whose vectors differ in length


class _Piece(NamedTuple):
    """A product of shells, one in each column, and the squared length of its vectors."""

    shells: tuple[Shell, ...]
    norm: Value


def greatest_inner_products(
    problem: SphericalCode, form: Form, prover: Prover
) -> Proof | Refutation | None:
    """Two products of shells are as close as the greatest inner products of their factors say.

    Proof. The vectors of such a product have one length, and an inner product is a sum over the
    columns, each of which is chosen freely. A column is greatest where the two vectors agree, if
    they can. Two different vectors differ in some column, so if all can agree, the one that loses
    least is given up.
    """
    if problem.bound == 1 or form.bound() <= _FEW_VECTORS or base.is_empty(form):
        return None
    terms = [term for term in base.alternatives(form) if not base.is_empty(term)]
    columns = columns_of([trimmed(run_of(term)) for term in terms], cache(form_of))
    if sum(column.repeat for column in columns) == 1 and not any(
        isinstance(term, Subset) for term in columns[0].forms
    ):
        return None
    cut = _pieces(columns)
    if cut is None:
        return None
    pieces, repeats = cut
    if any(piece.norm == 0 for piece in pieces):  # hypothesis
        return zero_member(form, problem.d)
    bound, codes, is_settled = Bound(problem.bound), Codes(prover, problem.bound), True
    greatest = cache(lambda one, other: Greatest(one, other, codes))
    charge(len(pieces) ** 2 * len(repeats) * 3000, WHAT)
    for one, other in chain(zip(pieces, pieces, strict=True), combinations(pieces, 2)):
        parts = list(map(greatest, one.shells, other.shells))
        found = _settle(parts, repeats, lambda dot: bound.is_passed(dot, one.norm, other.norm))  # noqa: B023
        if not isinstance(found, bool):  # hypothesis
            return close_members(form, *found, bound)
        is_settled &= found
    if not is_settled:  # hypothesis
        return None
    size, products = form.size(), counted(len(pieces), "product")
    summary = f"{counted(size, 'vector')} in {products}, compared factor by factor"
    return Proof("greatest inner products", summary, tuple(codes.proofs), size=size)


def _pieces(columns: Sequence[Column]) -> tuple[list[_Piece], list[int]] | None:
    """The terms as products of shells, small ones first, and the copies of each column."""
    shells = cache(shells_of)
    choices: list[list[list[Shell]]] = []
    repeats: list[int] = []
    for forms, repeat in columns:
        column = list(map(shells, forms))
        _find_homes(list(dict.fromkeys(shell for each in column for shell in each)))
        if all(len(each) == 1 for each in column):  # suffices
            choices.append(column)
            repeats.append(repeat)
        elif repeat <= _MOST_COPIES:
            choices += [column] * repeat
            repeats += [1] * repeat
        else:
            return None
    by_term = list(zip(*choices, strict=True))
    if sum(prod(map(len, term)) for term in by_term) > _MOST_PIECES:
        return None
    pieces = [
        _Piece(
            chosen, sum(shell.norm * repeat for shell, repeat in zip(chosen, repeats, strict=True))
        )
        for chosen in dict.fromkeys(chosen for term in by_term for chosen in product(*term))
    ]
    return sorted(pieces, key=lambda piece: sum(shell.is_large for shell in piece.shells)), repeats


def _find_homes(shells: Sequence[Shell]) -> None:
    """A short list that lies in a large set of its column has no greater cosine than that set."""
    for home in dict.fromkeys(shell.home for shell in shells if shell.home is not None):
        norms = {shell.norm for shell in shells if shell.home is home}
        for shell in shells:
            if shell.home is not None or shell.norm not in norms:
                continue
            if base.holds(home, shell.form.points()).all():  # suffices
                shell.home = home


def _settle(
    parts: Sequence[Greatest], repeats: Sequence[int], is_too_large: Callable[[Value], bool]
) -> tuple[Vector, Vector] | bool:
    """Two vectors that are too close; else whether it was shown that there are none."""
    apart = [part for part in parts if part.common is None]
    while True:
        high = _total(parts, repeats, [part.high for part in parts])
        if high is None or not is_too_large(high[0]):  # suffices
            return True
        low = _total(parts, repeats, [part.low and part.low.dot for part in parts])
        if low is not None and is_too_large(low[0]):  # suffices
            return _vectors(parts, repeats, low[1])
        if not any(part.sharpen() for part in sorted(apart or parts, key=lambda part: part.pairs)):
            return False


def _total(
    parts: Sequence[Greatest], repeats: Sequence[int], dots: Sequence[Value]
) -> tuple[Value, int | None] | None:
    """The greatest sum for two different vectors, and the column that is given up, if any."""
    charge(3000 * len(parts), WHAT)
    best = [
        dot if part.common is None else part.one.norm for part, dot in zip(parts, dots, strict=True)
    ]
    if any(dot is None for dot in best):
        return None
    total = sum(dot * repeat for dot, repeat in zip(best, repeats, strict=True))
    if any(part.common is None for part in parts):  # suffices
        return total, None
    losses = {place: best[place] - dot for place, dot in enumerate(dots) if dot is not None}
    if not losses:
        return None
    place = min(losses, key=losses.__getitem__)
    return total - losses[place], place


def _vectors(
    parts: Sequence[Greatest], repeats: Sequence[int], given_up: int | None
) -> tuple[Vector, Vector]:
    left: list[Value] = []
    right: list[Value] = []
    for place, (part, repeat) in enumerate(zip(parts, repeats, strict=True)):
        layout.charge_rows(2 * repeat, base.filled_shape(part.one.form).width, WHAT, 30)
        differing = repeat if part.common is None else int(place == given_up)
        if differing and part.low is not None:
            u, v = part.low.pair()
            left += list(u) * differing
            right += list(v) * differing
        if part.common is not None:
            shared = list(base.some_member(part.common)) * (repeat - differing)
            left += shared
            right += shared
    return left, right
