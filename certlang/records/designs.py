"""Constructions of graphs, coverings, Latin squares and multiplication schemes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from certlang.algebra.primes import factor, prime_power
from certlang.records.store import Piece, needs, records
from certlang.runtime.budget import charge

_LARGEST_GRAPH = 200_000
_MOST_CELLS = 30_000_000  # in the squares of one factor, which are listed
_MOST_GREEDY_SUBSETS = 8000
_FINELY_SPLIT = 12  # sides up to this are split at every place, longer ones at a few

Shape = tuple[int, int, int]


def degdiam(problem: Any) -> Iterator[Piece]:
    d, k = problem.d, problem.k
    yield Piece("list(combinations(0..d, 2))", d + 1, "A complete graph.")
    if d >= 2:
        yield Piece("cayley(cyclic(2 * k + 1), [1])", 2 * k + 1, "A cycle.")
    for record in records("degdiam"):
        if record.problem.d <= d and record.problem.k <= k:
            yield record.piece()._replace(about="A graph that meets stricter limits.")
    r = d // 2
    length = _largest_listable(lambda length: (r + 1) * r ** (length - 1), k) if r >= 2 else 0
    if length >= 2:
        grown = f"[(*w, x) for w in found for x in 0..{r} if x != w[-1]]"
        words = f"reduce(lambda found, _: {grown}, range({length}), [(x,) for x in 0..{r}])"
        edges = f"[(w[:-1], w[1:]) for w in {words}]"
        yield Piece(edges, (r + 1) * r ** (length - 1), "Kautz's graph (1968), undirected.")
    depth = _largest_listable(lambda depth: d * (d - 1) ** depth, k // 2) if d >= 3 else 0
    if depth:
        count = 1 + d * ((d - 1) ** depth - 1) // (d - 2)
        yield Piece(f"[(max(v - 2, 0) // (d - 1), v) for v in 1..{count - 1}]", count, "A tree.")
    q = next((q for q in range(min(d - 1, 40), 1, -1) if prime_power(q)), 0)
    if q and k >= 2:
        pairs = f"combinations(projective_points(GF({q}), 3), 2)"
        about = "The polarity graph of Erdős and Rényi (1962) and Brown (1966)."
        yield Piece(f"[(x, y) for x, y in {pairs} if x @ y == 0]", q * q + q + 1, about)


def _largest_listable(size: Callable[[int], int], limit: int) -> int:
    """The largest argument up to `limit` at which a growing size can still be listed."""
    return max((x for x in range(1, min(limit, 20) + 1) if size(x) <= _LARGEST_GRAPH), default=0)


def covering(problem: Any) -> Iterator[Piece]:
    v, k, t = problem.v, problem.k, problem.t
    if k >= v:
        yield Piece("[set(range(v))]", 1, "One block holds every point.")
        return
    if k < t:
        return
    width = k // max(t, 1)
    groups = f"[range(i, min(i + {width}, v)) for i in range(0, v, {width})]"
    unions = f"[set(chain(*chosen)) for chosen in combinations({groups}, t)]"
    charge(1000 * min(t, v - t) ** 2, "counting blocks")
    yield Piece(unions, math.comb(-(-v // width), t), "Each union of t groups of points.")
    for record in records("covering"):
        other, piece = record.problem, record.piece()
        if other.t >= t and other.k * -(-v // other.v) <= k:
            labels = f"base = list({piece.expression})\nlabels = sorted(set(chain(*base)))"
            blown = f"[{{x for x in range(v) if labels[x % {other.v}] in B}} for B in base]"
            about = "Another covering, with its points repeated or dropped."
            yield Piece(blown, piece.value, about, (*needs(piece), labels))
    if 1 < t < k and math.comb(v, t) <= _MOST_GREEDY_SUBSETS:
        yield Piece("greedy_covering(v, k, t)", None, "Each block is grown greedily.")
    # Any t points of a projective or affine space of dimension t lie in a hyperplane.
    for q in (q for q in range(2, 33) if 2 <= t <= 8 and q**t <= 2000 and prime_power(q)):
        total = (q ** (t + 1) - 1) // (q - 1)
        for points, on_plane in ((q**t, q ** (t - 1)), (total, total - q**t)):
            if on_plane * v <= k * points:
                space = f"P = projective_points(GF({q}), t + 1)"
                planes = f"{{{{x for x in range(v) if P[x % {points}] @ h == 0}} for h in P}}"
                about = "The hyperplanes of a finite geometry, with points repeated or dropped."
                yield Piece(f"{planes} - {{set()}}", total - (points < total), about, (space,))


def mols(problem: Any) -> Iterator[Piece]:
    n = problem.n
    cyclic = "[[[(r + c) % n for c in range(n)] for r in range(n)]]"
    if n * n <= _MOST_CELLS:
        yield Piece(cyclic, 1, "The cyclic square.")
    starts = [(r.problem.n, [r.piece()]) for r in records("mols") if n % r.problem.n == 0]
    for order, stored in [(1, []), *starts] if n > 1 else []:
        orders = [p**e for p, e in factor(n // order).items()]
        count = min([q - 1 for q in orders] + [piece.value for piece in stored])
        count = min(count, _MOST_CELLS // max(orders, default=1) ** 2)
        if not count:
            continue
        factors = [p.expression for p in stored] + [f"field_squares({q}, {count})" for q in orders]
        product = f"kronecker({', '.join(factors)})" if len(factors) > 1 else factors[0]
        about = "MacNeish's product (1922)." if len(factors) > 1 else "Squares over a field."
        yield Piece(product, count, about, needs(*stored))


def matmul(problem: Any) -> Iterator[Piece]:
    """The cheapest way to cut the shape into blocks and Kronecker factors."""
    known = _stored_schemes()

    @cache
    def best(shape: Shape) -> Piece:
        charge(100_000, "choosing a scheme")
        options = [Piece(f"naive_scheme{shape}", math.prod(shape))]
        if min(shape) == 1:
            return options[0]
        options += [known[shape]] if shape in known else []
        for small, piece in known.items():
            if small != shape and not any(x % y for x, y in zip(shape, small, strict=True)):
                rest = best((shape[0] // small[0], shape[1] // small[1], shape[2] // small[2]))
                options.append(_joined("kronecker({}, {})", piece, rest, piece.value * rest.value))
        for axis, side in enumerate(shape):
            for cut in range(1, side // 2 + 1) if side <= _FINELY_SPLIT else [1] * (side % 2):
                a, b = (best(_with_side(shape, axis, x)) for x in (cut, side - cut))
                options.append(_joined(f"block_sum({{}}, {{}}, {axis})", a, b, a.value + b.value))
        return min(options, key=lambda piece: piece.value)

    about = "Block sums and Kronecker products of known schemes."
    yield best((problem.n, problem.m, problem.p))._replace(about=about)


def _with_side(shape: Shape, axis: int, side: int) -> Shape:
    n, m, p = (side if i == axis else x for i, x in enumerate(shape))
    return n, m, p


def _joined(pattern: str, a: Piece, b: Piece, value: int) -> Piece:
    return Piece(pattern.format(a.expression, b.expression), value, "", needs(a, b))


def _stored_schemes() -> dict[Shape, Piece]:
    """Each stored scheme, in every order of its three sides."""
    known: dict[Shape, Piece] = {}
    for record in records("matmul"):
        piece, (n, m, p) = record.piece(), (record.problem.n, record.problem.m, record.problem.p)
        for turn in ("rotate", "rotate", "mirror", "rotate", "rotate", "rotate"):
            known.setdefault((n, m, p), piece)
            piece = piece._replace(expression=f"{turn}_scheme({piece.expression})")
            n, m, p = (m, p, n) if turn == "rotate" else (p, m, n)
    return known
