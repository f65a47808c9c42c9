"""Linear codes: pairs of words in place of triples, and only pairs whose weights allow a fault."""

from __future__ import annotations

from collections.abc import Iterator
from math import comb, log
from typing import TYPE_CHECKING, Any

import numpy as np

from certlang.families.trifference.covers import BY_RANK, first_cover
from certlang.families.trifference.triples import unseparated
from certlang.families.trifference.trits import add, pack, unpack
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge, current, reserve
from certlang.runtime.slices import first_witness, map_slices
from certlang.values.points import Points
from certlang.values.text import counted
from certlang.values.types import Array

if TYPE_CHECKING:
    from certlang.expanders.codes.span import Span

_WHAT = "testing the words of a linear code"
_LEAST_LENGTH = 128  # `first_cover` reads two limbs
_MOST_LOWER_ROWS = 8
_MOST_LIGHT_PLANES = 1 << 24
_BLOCK_WORDS = 1 << 14
_GLANCE_STEPS = 20_000_000


def linear_code(problem: Any, form: Span, prover: Prover) -> Proof | Refutation | None:
    if form.modulus != 3:  # hypothesis
        return None
    if (words := form.few_words) is not None and len(words) == form.size():
        # Any three words are a translate of 0, s and t, which differ where s and t are 1 and 2.
        charge(30_000 + 2 * len(words) * words.size, _WHAT)
        one_and_two = (words[1:] & 1) @ (words[1:] >> 1).T
        # Only the pairs of a word with itself may fall short.
        if np.count_nonzero(one_and_two + one_and_two.T < problem.m) < len(words):  # suffices
            summary = f"rank {len(form.rows)}; all triples through 0 tested"
            return Proof("linear code", summary, size=len(words))
    return decide_linear(form.basis, problem.m)


def listed_coset(problem: Any, form: Points, prover: Prover) -> Proof | Refutation | None:
    """A list of 3^k words whose differences have rank k is a translate of a linear code."""
    words = form.array
    rank = round(log(len(words), 3))
    if len(words) != 3**rank:  # hypothesis
        return None
    charge(5 * (rank + 1) * words.size, "looking for a linear code")
    rest = (words - words[0]).astype(np.int8) % 3
    basis = []
    for _ in range(rank):
        row, column = divmod(int((rest != 0).argmax()), rest.shape[1])
        basis.append(rest[row] * rest[row, column] % 3)
        rest = (rest - rest[:, column, None] * basis[-1]) % 3
    if rest.any():  # hypothesis
        return None
    return decide_linear(np.array(basis, np.int64), problem.m, words[0])


def decide_linear(basis: Array, m: int, shift: Array | int = 0) -> Proof | Refutation | None:
    """Decide the words `shift + x @ basis`, for independent rows over GF(3).

    Any three words are a translate of t, -t and s. Either s is 0, and they are separated by the
    weight of t, or s and t are independent (Bishnoi, D'haeseleer, Gijswijt and Potukuchi 2024).
    """
    rank = len(basis)
    if not rank:
        return Proof("linear code", "one word", size=1)
    used = basis.any(axis=0)
    code = _Code(basis[:, used], min(m, basis.shape[1] + 1))
    found = code.search()
    if isinstance(found, str):
        return Proof("linear code", f"rank {rank}; {found}", size=3**rank)
    s, t = np.zeros((2, basis.shape[1]), np.int64)
    s[used], t[used] = unpack(found, code.length)
    return unseparated((np.array([t, -t, s]) + shift) % 3, m)


class _Code:
    """Up to sign, each word is an upper word plus a lower one."""

    def __init__(self, basis: Array, m: int) -> None:
        self.rank, self.length = basis.shape
        self.m = m
        self.basis = pack(basis, _LEAST_LENGTH)
        self.planes = self.basis.shape[1]
        self.word_count = 3**self.rank // 2

    def search(self) -> str | Array:
        """What was shown, or the planes of two words s and t that refute."""
        weighing_steps = 30_000 * self.rank + (self.word_count + 5000) * self.planes * 3 // 4
        if 3 * weighing_steps > current().left and (pair := self._glance()) is not None:
            return pair
        if weighing_steps > current().left:
            raise current().refusal(weighing_steps, _WHAT)
        split = min(self.rank // 2 + 1, _MOST_LOWER_ROWS)
        lowers, uppers = _span(self.basis[:split]), _span(self.basis[split:], up_to_sign=True)
        halves = len(uppers), weighing_steps, _WHAT, uppers, lowers
        counts = np.sum(map_slices(_count_weights, *halves, self.length), axis=0)
        counts[0] = 0
        weights = np.flatnonzero(counts)
        least, most = int(weights[0]), int(weights[-1])
        if least < self.m:  # hypothesis
            t = np.concatenate(map_slices(_light_words, *halves, least, 1))[0]
            return np.array([0 * t, t])
        if self._heaviest_rival(most) < least:  # suffices
            return f"its weights, {least} to {most}, leave no word room to cover another"
        rivals, heaviest, steps = self._plan(counts)
        reserve(24 * self.planes * int(rivals.max()), _WHAT)
        light = np.concatenate(map_slices(_light_words, *halves, heaviest, None))
        supports = light[:, ::2] | light[:, 1::2]
        order = np.argsort(np.bitwise_count(supports.view(np.uint64)).sum(axis=1), kind="stable")
        arguments = uppers, lowers.T, self.basis, rivals, light[order], supports[order].T, self.m
        found = first_witness(first_cover, len(uppers), steps, _WHAT, *arguments)
        if found is not None:  # hypothesis
            return found[1]
        return f"none of {counted(self.word_count, 'word')} up to sign covers another"

    def _heaviest_rival(self, weight: Any) -> Any:
        """If s of this weight nearly covers a word, it does so to one that is no heavier than this.

        It does so to t, t + s and t - s alike. Their weights sum to twice that of s, plus three
        for each coordinate outside its support.
        """
        return 2 * weight // 3 + self.m - 1

    def _rank_steps(self) -> int:
        if self.m == 1:
            return self.rank * (self.rank + self.planes) // 6 + 10
        terms = range(1, min(self.m, self.rank, 100))
        sums = sum(comb(self.rank, count) << count for count in terms)
        return self.planes * (self.rank**2 // 2 + sums) + 50

    def _plan(self, counts: Array) -> tuple[Array, int, int]:
        """The cheaper test for each weight, the greatest weight to be listed, and the cost."""
        bounds = np.minimum(self._heaviest_rival(np.arange(len(counts))), self.length)
        rivals = np.cumsum(counts)[bounds] * (counts > 0)
        rank_steps, pair_steps = self._rank_steps(), rivals * self.planes // 24 + 8 * (rivals > 0)
        by_rank = (pair_steps > rank_steps) | (rivals * self.planes > _MOST_LIGHT_PLANES)
        steps = self.word_count * self.planes + rank_steps * int(counts[by_rank].sum())
        steps += int(counts[~by_rank].astype(object) @ pair_steps[~by_rank].astype(object))
        heaviest = int(bounds[~by_rank & (rivals > 0)].max(initial=0))
        return np.where(by_rank, BY_RANK, rivals), heaviest, steps

    def _glance(self) -> Array | None:
        """Test a few words of a code that is too large, since a fault in them settles it."""
        steps = self._rank_steps() + self.planes * self.rank**2 // 2
        rows = min(self.rank, 6)
        while rows and steps * 3**rows > _GLANCE_STEPS:
            rows -= 1
        if steps > 50 * _GLANCE_STEPS:
            return None
        reserve(32 * self.basis.size + 6000 * self.planes + 3000 * self.rank, _WHAT)
        upper = pack(unpack(self.basis, self.length).sum(axis=0)[None] % 3, _LEAST_LENGTH)
        rivals = np.where(np.arange(self.length + 1), BY_RANK, 0)
        none = self.basis[:0], np.zeros((self.planes // 2, 0), np.int64)
        arguments = upper, _span(self.basis[:rows]).T, self.basis, rivals, *none, self.m
        found = first_witness(first_cover, 1, steps * 3**rows, _WHAT, *arguments)
        return None if found is None else found[1]


def _plus(words: Any, others: Any) -> Array:
    sums = np.empty(np.broadcast_shapes(words.shape, others.shape), np.int64)
    parts = words[..., ::2], words[..., 1::2], others[..., ::2], others[..., 1::2]
    sums[..., ::2], sums[..., 1::2] = add(*parts)
    return sums


def _span(rows: Array, up_to_sign: bool = False) -> Array:
    """All combinations of the rows, zero first."""
    planes = rows.shape[1]
    charge(10 * 3 ** len(rows) * planes, _WHAT)
    reserve(32 * 3 ** len(rows) * planes, _WHAT)
    multiples = np.stack([0 * rows, rows, rows[:, np.arange(planes) ^ 1]], axis=1)
    words = np.zeros((1, planes), np.int64)
    for three in multiples:
        words = _plus(three[:, None], words).reshape(-1, planes)
    if not up_to_sign:
        return words
    return np.concatenate([words[:1], *(words[3**i : 2 * 3**i] for i in range(len(rows)))])


def _weighed(start: int, stop: int, uppers: Array, lowers: Array) -> Iterator[tuple[Array, Array]]:
    """Blocks of upper words, and the weight of each less each lower word."""
    height = max(_BLOCK_WORDS // len(lowers), 1)
    columns = np.ascontiguousarray(lowers.T).view(np.uint64)
    for first in range(start, stop, height):
        block = uppers[first : min(first + height, stop)]
        planes = block.T.view(np.uint64)[:, :, None]
        weights = np.zeros((len(block), len(lowers)), np.min_scalar_type(32 * len(planes)))
        for at in range(0, len(planes), 2):
            support = planes[at] ^ columns[at]
            support |= planes[at + 1] ^ columns[at + 1]
            weights += np.bitwise_count(support)
        yield block, weights


def _count_weights(start: int, stop: int, uppers: Array, lowers: Array, length: int) -> Array:
    counts = np.zeros(length + 1, np.int64)
    for _, weights in _weighed(start, stop, uppers, lowers):
        counts += np.bincount(weights.ravel(), minlength=length + 1)
    return counts


def _light_words(
    start: int, stop: int, uppers: Array, lowers: Array, heaviest: int, wanted: int | None
) -> Array:
    """The non-zero words up to this weight, or the first that are `wanted` of them."""
    parts = [uppers[:0]]
    for block, weights in _weighed(start, stop, uppers, lowers):
        i, j = np.divmod(np.flatnonzero((weights <= heaviest) & (weights > 0)), len(lowers))
        if len(i):
            parts.append(_plus(block[i], lowers[j][:, np.arange(lowers.shape[1]) ^ 1]))
            if wanted:
                break
    return np.concatenate(parts)[:wanted]
