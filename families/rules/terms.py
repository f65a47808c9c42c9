"""Among many terms, finds the few tuples that no column rules out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Sized
from math import prod
from typing import NamedTuple, Protocol

import numpy as np

from certlang.expanders import base
from certlang.expanders.sets.counting.columns import Column
from certlang.expanders.sets.product import Product
from certlang.expanders.sets.subset import Subset
from certlang.expanders.sets.union import Union
from certlang.families.words import WordFamily
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge, current, reserve
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.points import Points
from certlang.values.text import counted
from certlang.values.types import Array

_CHUNK_WORDS = 1 << 15
_LARGEST_GROUP = 128
_LARGEST_SIEVE = 1 << 15  # tuples of the factors in one column
_GLANCE = 2000  # tuples that are still tried when all of them cannot be
_STEPS_PER_TUPLE = 10_000


class Tables(Protocol):
    """What the rule for unions of products knows of one problem."""

    problem: WordFamily

    def columns(self, forms: Sequence[Form]) -> list[Column]: ...

    def prove(self, form: Form) -> Proof | Refutation: ...

    def table(self, forms: tuple[Form, ...]) -> Sized: ...


class _Sieve(NamedTuple):
    """One column. Each place numbers its own factors, and a tuple always has three places."""

    firsts: Array  # the factor of each term in the first place
    lasts: Array
    middles: Array  # for a first and a last factor, a bit for each middle term that is left


def choices(tables: Tables, lists: list[Sequence[Form]], alone: bool) -> Iterator[tuple[Form, ...]]:
    """Tuples of one term from each list. If the lists are of one union, reversals are left out."""
    terms = list(dict.fromkeys(term for each in lists for term in each))
    columns = tables.columns(terms)
    index_of = {term: index for index, term in enumerate(terms)}
    places = [np.array([index_of[term] for term in each]) for each in lists]
    groups = _fibres(tables, columns) if alone else None
    for chosen in [places] if groups is None else ([group] * len(lists) for group in groups):
        for indices in _survivors(tables, columns, chosen, alone):
            yield tuple(terms[index] for index in indices)


def _fibres(tables: Tables, columns: Sequence[Column]) -> list[Array] | None:
    """The sets of terms that share a word in a column whose words together are valid.

    A related tuple is constant in such a column, so its terms lie in one of these sets.
    """
    if not tables.problem.has_fibres():  # hypothesis
        return None
    for forms, _ in columns:
        distinct = set(forms)
        if 4 * len(distinct) < len(forms) or not all(type(form) is Points for form in distinct):
            continue
        blocks = [form.points().array for form in forms]
        reserve(24 * sum(block.size for block in blocks), "comparing terms")
        charge(500 * sum(map(len, blocks)), "comparing terms")
        rows = np.concatenate(blocks)
        if isinstance(tables.prove(Points(arrays.distinct_rows(rows))), Refutation):  # hypothesis
            continue
        holders: dict[int, list[int]] = {}
        owners = np.arange(len(blocks)).repeat([len(block) for block in blocks])
        for key, owner in zip(arrays.row_keys(rows).tolist(), owners.tolist(), strict=True):
            holders.setdefault(key, []).append(owner)
        groups = dict.fromkeys(map(tuple, holders.values()))
        if sum(len(group) ** 2 for group in groups) < len(forms) ** 2:
            return [np.array(group) for group in groups]
    return None


def _survivors(
    tables: Tables, columns: Sequence[Column], places: Sequence[Array], alone: bool
) -> Iterator[tuple[int, ...]]:
    """For each first and last term, a set of middle terms as bits, which every column thins."""
    total, pair = prod(map(len, places)), len(places) == 2
    if total == 1:
        yield tuple(int(place[0]) for place in places)
        return
    what = f"comparing the {counted(max(map(len, places)), 'term')} of a union"
    # A pair is taken as the middle and the last of a triple with a first term of no meaning.
    firsts, middles, lasts = ([np.zeros(1, np.int64)] if pair else []) + list(places)
    most = max(64, min(_LARGEST_SIEVE, total // (4 * len(columns))))
    sieves = [sieve for c in columns if (sieve := _sieve(tables, c.forms, places, most, what))]
    groups = _grouped(sieves, len(lasts))
    everyone = _bits(np.ones(len(middles), bool))
    chunk = max(1, _CHUNK_WORDS // len(everyone))
    each_row = (len(groups) + 1) * (5 + len(everyone))
    ahead = len(firsts) * len(lasts) * each_row // (1 + (alone and not pair))
    budget, tried = current(), 0
    for first in range(len(firsts)):
        charge(10_000 + len(sieves) * (4000 + _LARGEST_GROUP * len(everyone)), what)
        merged = [(_merged(parts, first), labels) for parts, labels in groups]
        for start in range(first if alone else 0, len(lasts), chunk):
            count = min(chunk, len(lasts) - start)
            charge(20_000 + count * each_row, what)
            left = np.tile(everyone, (count, 1))
            for table, labels in merged:
                left &= table.take(labels[start : start + count], axis=0)
            rows = np.flatnonzero(left.max(axis=1))
            found = int(np.bitwise_count(left[rows]).sum())
            # Judged by this part, with room to spare, the whole would need so many steps.
            rows_ahead = (len(firsts) - first) * len(lasts)
            needed = ahead + found * _STEPS_PER_TUPLE * rows_ahead // (8 * count)
            ahead -= count * each_row
            for row in rows.tolist():
                for middle in np.unpackbits(left[row].view(np.uint8)).nonzero()[0].tolist():
                    if pair and alone and middle > start + row:
                        break
                    tried += 1
                    if tried > _GLANCE and needed > budget.left:
                        raise budget.refusal(needed, what)
                    yield (int(firsts[first]), int(middles[middle]), int(lasts[start + row]))[pair:]
            if ahead > budget.left:
                raise budget.refusal(ahead, what)


def _sieve(
    tables: Tables, forms: Sequence[Form], places: Sequence[Array], most: int, what: str
) -> _Sieve | None:
    """None if the column has too many different factors to compare them all."""
    factors, labels = [], []
    for place in places:
        charge(5000 + 150 * len(place), what)
        number: dict[Form, int] = {}
        labels.append(np.array([number.setdefault(forms[i], len(number)) for i in place.tolist()]))
        factors.append(list(number))
    shape = tuple(map(len, factors))
    if prod(shape) > most:
        return None
    charge(prod(shape) * (2000 + len(places[-2]) // shape[-2]), what)
    reserve(2 * prod(shape) * len(places[-2]) // shape[-2], what)
    related = np.ones(shape, bool)
    for choice in np.ndindex(shape):
        chosen = tuple(each[index] for each, index in zip(factors, choice, strict=True))
        if len(set(chosen)) > 1 and all(map(_is_cheap, chosen)):
            related[choice] = bool(tables.table(chosen))
    if related.all():
        return None
    if len(places) == 2:
        related, labels = related[None], [np.zeros(1, np.int64), *labels]
    return _Sieve(labels[0], labels[2], _bits(related.transpose(0, 2, 1)[..., labels[1]]))


def _is_cheap(form: Form) -> bool:
    """Other forms must be listed to be compared, which another column may make needless."""
    while isinstance(form, Subset):
        form = form.source
    return isinstance(form, (Points, Product, Union)) or form.bound() <= base.SMALL


def _bits(flags: Array) -> Array:
    packed = np.packbits(flags, axis=-1)
    words = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 8), np.uint8)
    words[..., : packed.shape[-1]] = packed
    return words.view(np.uint64)


def _grouped(
    sieves: Sequence[_Sieve], count: int
) -> list[tuple[list[tuple[_Sieve, Array]], Array]]:
    """Columns taken together: each one's factor in each combination, and each last term's."""
    batches: list[tuple[list[_Sieve], Array, int]] = []
    for sieve in sieves:
        size = sieve.middles.shape[1]
        if batches and batches[-1][2] * size <= min(_LARGEST_GROUP, count // 4):
            members, keys, bound = batches.pop()
            batches.append(([*members, sieve], keys * size + sieve.lasts, bound * size))
        else:
            batches.append(([sieve], sieve.lasts, size))
    groups = []
    for members, keys, _ in batches:
        _, examples, labels = np.unique(keys, return_index=True, return_inverse=True)
        groups.append(([(sieve, sieve.lasts[examples]) for sieve in members], labels))
    return groups


def _merged(parts: Sequence[tuple[_Sieve, Array]], first: int) -> Array:
    tables = [sieve.middles[sieve.firsts[first]].take(lasts, axis=0) for sieve, lasts in parts]
    return np.bitwise_and.reduce(tables)
