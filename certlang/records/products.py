"""The best product of pieces of given lengths: a knapsack on the logarithms of their sizes."""

from __future__ import annotations

import math
from collections import Counter

from certlang.records.store import Piece, needs
from certlang.runtime.budget import charge

_EXACT_LENGTH = 2000  # past this, the densest piece fills the rest


def best_counts(gains: list[tuple[int, float]], total: int) -> Counter[int]:
    """How often to take each (length, gain) to fill `total`. One of them has length 1."""
    densest = max(range(len(gains)), key=lambda i: gains[i][1] / gains[i][0])
    bulk = max(0, (total - _EXACT_LENGTH) // gains[densest][0])
    total -= bulk * gains[densest][0]
    charge(300 * total * len(gains), "choosing the factors")
    best = [(0.0, -1)]
    for filled in range(1, total + 1):
        fitting = ((i, n, gain) for i, (n, gain) in enumerate(gains) if n <= filled)
        best.append(max((best[filled - n][0] + gain, i) for i, n, gain in fitting))
    counts = Counter({densest: bulk})
    while total:
        counts[best[total][1]] += 1
        total -= gains[best[total][1]][0]
    return +counts


def best_product(pieces: list[tuple[int, Piece]], total: int) -> Piece:
    """The largest product of the pieces, each given with its length, that has this length."""
    pieces = [(length, piece) for length, piece in pieces if length <= total]
    counts = best_counts([(length, math.log(piece.value)) for length, piece in pieces], total)
    chosen = [(pieces[i][1], power) for i, power in sorted(counts.items(), reverse=True)]
    factors = [piece.expression + (f"^{power}" if power > 1 else "") for piece, power in chosen]
    about = " ".join(dict.fromkeys(piece.about for piece, _ in chosen if piece.about))
    lead = "A product of shorter ones. " if counts.total() > 1 else ""
    return Piece(" * ".join(factors), None, lead + about, needs(*(piece for piece, _ in chosen)))
