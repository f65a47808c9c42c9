"""Sets of words as disjoint unions of products, so that Lean can count them by adding.

Overlaps, differences and intersections are worked out here. None stands for the empty set.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, product
from math import prod
from typing import TypeAlias

from certlang.expanders import base
from certlang.expanders.sets.difference import Difference
from certlang.expanders.sets.intersection import Intersection
from certlang.expanders.sets.product import Product
from certlang.expanders.sets.union import Union
from certlang.runtime.budget import charge, hold
from certlang.values.form import Form

_WHAT = "making the terms of a union disjoint"
_FEW_WORDS = 1 << 12

Word: TypeAlias = tuple[int, ...]
Term: TypeAlias = tuple["Words", ...]


@dataclass(frozen=True, eq=False)
class Words:
    """A set that is not empty: `listed`, or else the disjoint union of the products in `terms`."""

    serial: int
    width: int
    size: int
    listed: frozenset[Word] = frozenset()
    terms: tuple[Term, ...] = ()

    def __contains__(self, word: Word) -> bool:
        charge(500 + 1000 * len(self.terms), _WHAT)
        return word in self.listed or any(
            all(word[start : start + f.width] in f for f, start in zip(t, starts(t), strict=True))
            for t in self.terms
        )

    def members(self) -> Iterable[Word]:
        charge(self.size * (1000 + 30 * self.width), _WHAT)
        choices = (each for term in self.terms for each in product(*map(Words.members, term)))
        return self.listed or [tuple(chain(*each)) for each in choices]


def starts(term: Term) -> list[int]:
    return [0, *accumulate(factor.width for factor in term[:-1])]


def best_cut(sets: Iterable[Words]) -> int:
    """The place that most terms are cut at already, and of those the nearest to the middle."""
    votes: dict[int, int] = defaultdict(int)
    for each in sets:
        width = each.width
        for term in each.terms:
            for start in starts(term)[1:]:
                votes[start] += 1
    return max(votes, key=lambda place: (votes[place], -abs(2 * place - width)))


class Algebra:
    """Makes each set once, so that equal parts are shared."""

    def __init__(self) -> None:
        self._made: dict[frozenset[Word] | tuple[Term, ...], Words] = {}
        self.of_form = cache(self._of_form)
        self.halves = cache(self._halves)
        self.meet = cache(self._meet)
        self.minus = cache(self._minus)

    def listed(self, words: Iterable[Word]) -> Words | None:
        key = frozenset(words)
        return self._filled(key) if key else None

    def _filled(self, key: frozenset[Word]) -> Words:
        if key not in self._made:
            width = len(next(iter(key)))
            hold(len(key) * (120 + 8 * width), _WHAT)
            self._made[key] = Words(len(self._made), width, len(key), listed=key)
        return self._made[key]

    def product(self, factors: Sequence[Words]) -> Words:
        flat = [part for f in factors for part in (f.terms[0] if len(f.terms) == 1 else (f,))]
        term = tuple(factor for factor in flat if factor.width)
        if len(term) <= 1:
            return term[0] if term else self._filled(frozenset([()]))
        return self._of_terms((term,))

    def union(self, disjoint: Iterable[Words | None]) -> Words | None:
        parts = [part for part in dict.fromkeys(disjoint) if part]
        terms = [term for part in parts for term in part.terms if len(term) > 1]
        lists = [t[0] for part in parts for t in part.terms or [(part,)] if len(t) == 1]
        charge(100 * sum(each.size for each in lists), _WHAT)
        plain = self.listed(word for each in lists for word in each.listed)
        if not terms:
            return plain
        return self._of_terms((*dict.fromkeys(terms), *([(plain,)] if plain else [])))

    def _of_terms(self, terms: tuple[Term, ...]) -> Words:
        charge(3000 + 500 * sum(map(len, terms)), _WHAT)
        if terms not in self._made:
            hold(300 + 16 * sum(map(len, terms)), _WHAT)
            width = sum(factor.width for factor in terms[0])
            size = sum(prod(factor.size for factor in term) for term in terms)
            self._made[terms] = Words(len(self._made), width, size, terms=terms)
        return self._made[terms]

    def _of_form(self, form: Form) -> Words | None:
        if base.is_empty(form):
            return None
        if isinstance(form, Product):
            charge(500 * sum(power for _, power in form.factors), _WHAT)
            factors = [(self.of_form(factor), power) for factor, power in form.factors]
            return self.product([f for f, power in factors if f for _ in range(power)])
        if isinstance(form, Union) and form.has_one_width():
            parts = list(filter(None, map(self.of_form, form.terms)))
            whole = self.union(parts)
            return whole if whole and whole.size == form.size() else self._without_overlaps(parts)
        if isinstance(form, Difference) and form.bound() > _FEW_WORDS:
            left = self.of_form(form.left)
            for taken in form.right.terms if isinstance(form.right, Union) else [form.right]:
                right = self.of_form(taken)
                left = self.minus(left, right) if left and right else left
            return left
        if isinstance(form, Intersection) and form.bound() > _FEW_WORDS:
            common, *others = map(self.of_form, form.terms)
            for other in others:
                common = common and other and self.meet(common, other)
            return common
        charge(form.bound() * (1000 + 50 * base.filled_shape(form).width), _WHAT)
        return self.listed(map(tuple, form.points().array.tolist()))

    def _without_overlaps(self, parts: Sequence[Words]) -> Words | None:
        kept: list[Words] = []
        for part in parts:
            rest: Words | None = part
            for earlier in kept:
                rest = rest and self.minus(rest, earlier)
            kept += [rest] if rest else []
        return self.union(kept)

    def _halves(self, words: Words, cut: int) -> list[tuple[Words, Words]]:
        """The set as a disjoint union of products of two factors that meet at the cut."""
        if words.listed:
            charge(3000 * words.size, _WHAT)
            ends: dict[Word, set[Word]] = defaultdict(set)
            for word in sorted(words.listed):
                ends[word[:cut]].add(word[cut:])
            beginnings: dict[frozenset[Word], set[Word]] = defaultdict(set)
            for prefix, tails in ends.items():
                beginnings[frozenset(tails)].add(prefix)
            return [(self._filled(frozenset(h)), self._filled(t)) for t, h in beginnings.items()]
        found = []
        for term in words.terms:
            at, start = max((i, s) for i, s in enumerate(starts(term)) if s <= cut)
            if start == cut:
                found.append((self.product(term[:at]), self.product(term[at:])))
                continue
            for head, tail in self.halves(term[at], cut - start):
                found.append(
                    (self.product([*term[:at], head]), self.product([tail, *term[at + 1 :]]))
                )
        return found

    def _meet(self, a: Words, b: Words) -> Words | None:
        if a is b or a.width != b.width:
            return a if a is b else None
        if a.listed or b.listed:
            few, other = (a, b) if a.listed else (b, a)
            return self.listed(word for word in few.listed if word in other)
        cut = best_cut([a, b])
        charge(2000 * len(self.halves(a, cut)) * len(self.halves(b, cut)), _WHAT)
        return self.union(
            self.product([head, tail])
            for (x, y), (u, v) in product(self.halves(a, cut), self.halves(b, cut))
            if (head := self.meet(x, u)) and (tail := self.meet(y, v))
        )

    def _minus(self, a: Words, b: Words) -> Words | None:
        charge(1000, _WHAT)
        if a is b or not self.meet(a, b):
            return None if a is b else a
        if a.listed:
            return self.listed(word for word in a.listed if word not in b)
        cut = best_cut([a, b])
        pieces = self.halves(a, cut)
        for u, v in self.halves(b, cut):
            charge(3000 * len(pieces), _WHAT)
            left: list[tuple[Words | None, Words | None]] = []
            for x, y in pieces:
                if (head := self.meet(x, u)) and self.meet(y, v):
                    left += [(self.minus(x, u), y), (head, self.minus(y, v))]
                else:
                    left.append((x, y))
            pieces = [(x, y) for x, y in left if x and y]
        return self.union(map(self.product, pieces))
