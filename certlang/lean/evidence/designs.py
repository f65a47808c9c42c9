"""Coverings, orthogonal Latin squares, and sequences of signs."""

from __future__ import annotations

from functools import cache, partial
from math import comb
from typing import Any

from certlang.expanders.sequences.squares import SquareProduct, Squares
from certlang.families.covering import Covering
from certlang.families.labs import Labs
from certlang.families.mols import Mols
from certlang.lean.checks import BY_KERNEL, Check, cheapest
from certlang.lean.source import Declaration, Part, lemma, term
from certlang.values.types import Value


def covering(problem: Covering, form: Any) -> Declaration:
    v, k, t, size = problem.v, problem.k, problem.t, form.size()
    subsets = sum(comb(v, count) for count in range(min(t, v, 200) + 1))
    check = Check(subsets * (1 + size // 3000) + v * size * k // 8, 80, 600, size * k)
    padding = len(form.labels)
    blocks = [[point for point in row if point < padding] for row in form.array.tolist()]
    statement = term("HasCovering", v, k, t, size)
    return check.proves(statement, "Covering.sound", check.naturals("blocks", blocks))


def orthogonal_squares(problem: Mols, form: Any) -> Declaration:
    def listed() -> Declaration:
        _squares_check(problem.n, form.size())
        return _squares(form.listed(), problem.n)

    return cheapest([partial(_macneish, form, problem.n), listed])


def _squares_check(n: int, count: int) -> Check:
    return Check(comb(count + 2, 2) * n**2 * (1 + n**2 // 3000), 300, 1200, count * n**2)


def _squares(squares: Squares, n: int) -> Declaration:
    check = _squares_check(n, squares.size())
    rows = check.naturals("squares", squares.array.reshape(-1, n) if squares.size() else [])
    return check.proves(term("HasOrthogonalSquares", n, squares.size()), "Mols.sound", rows)


def _macneish(form: Any, n: int) -> Declaration | None:
    if not isinstance(form, SquareProduct) or not form.size():
        return None
    if any(factor.array.max() >= factor.order for factor in form.factors):
        return None
    proved = cache(lambda factor: _squares(factor, factor.order))
    product: Part = proved(form.factors[0])
    for factor in form.factors[1:]:
        product = ("HasOrthogonalSquares.kronecker", product, proved(factor))
    statement = term("HasOrthogonalSquares", n, form.size())
    return lemma(statement, "HasOrthogonalSquares.computed", product, BY_KERNEL)


def merit_factor(problem: Labs, form: Any) -> Declaration:
    check = Check(problem.N**2, 3, 180, problem.N)
    merit: Value = problem.objective(form)
    signs = check.flat("signs", form.array.tolist())
    return check.proves(term("HasMeritFactor", problem.N, merit), "Labs.sound", signs)
