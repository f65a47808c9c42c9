"""Unions of products as the blocks of `Rules/UnionsOfProducts.lean`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise

from certlang.lean.checks import Check
from certlang.lean.evidence.disjoint import Algebra, Term, Words, best_cut, starts
from certlang.lean.source import Declaration, Part
from certlang.runtime.budget import charge

_WHAT = "lining up the factors of a union"
_FEW_WORDS = 1 << 10


@dataclass(frozen=True, eq=False)
class Block:
    """Each set is a list of rows, which name a set in each column. None is a column of symbols."""

    columns: Sequence[Block | None]
    sets: Sequence[Sequence[Sequence[int]]]


class Layout:
    """Cuts sets of one width at common places, and then the factors of each column likewise."""

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.block = cache(self._block)

    def _block(self, sets: tuple[Words, ...]) -> Block:
        width = sets[0].width
        terms = [each.terms or ((each,),) for each in sets]
        charge(1000 * sum(len(term) for each in terms for term in each), _WHAT)
        cuts = sorted(set.intersection(*(set(starts(term)) for each in terms for term in each)))
        if len(cuts) == 1:
            if all(each.listed or each.size <= _FEW_WORDS for each in sets):
                return Block([None] * width, [sorted(each.members()) for each in sets])
            cuts.append(best_cut(sets))
            terms = [tuple(self.algebra.halves(each, cuts[1])) for each in sets]
        rows = [[self._grouped(term, cuts) for term in each] for each in terms]
        columns = [
            tuple(sorted(set(column), key=lambda factor: factor.serial))
            for column in zip(*(row for each in rows for row in each), strict=True)
        ]
        labels = [{factor: label for label, factor in enumerate(column)} for column in columns]
        named = [
            sorted([label[f] for label, f in zip(labels, row, strict=True)] for row in each)
            for each in rows
        ]
        return Block([self.block(column) for column in columns], named)

    def _grouped(self, term: Term, cuts: list[int]) -> list[Words]:
        index = {start: i for i, start in enumerate(starts(term))}
        ends = [*(index[cut] for cut in cuts), len(term)]
        return [self.algebra.product(term[a:b]) for a, b in pairwise(ends)]


def search_steps(rows: int, labels: int, width: int, pairs_only: bool) -> int:
    """The nodes that a search visits. For pairs, its second row can only follow its first."""
    whole = rows * min(rows * width, 2 * rows + labels**2 if rows > labels else rows)
    visits = min(whole, rows * (rows.bit_length() * labels + width)) if pairs_only else whole
    sieves = width * min(rows, labels) ** 2 * rows * (1 + rows // 2000) // 4
    return visits * (1 + rows // 3000) + sieves + 2 * rows * width


def check_of(steps: int, entries: int) -> Check:
    return Check(steps, 60, 350, entries)


def proof(root: Block, statement: str, alphabet: str, q: int, pairs_only: bool) -> Declaration:
    blocks = list(_below(root, set()))
    steps = entries = 0
    for block in blocks:
        labels = max((len(column.sets) if column else q for column in block.columns), default=1)
        rows, width, count = sum(map(len, block.sets)), len(block.columns), len(block.sets)
        # Searches between different sets mostly end at their first related rows.
        steps += search_steps(rows, labels, width, pairs_only) * (1 + count // 3)
        steps += count**3 * (10 + rows // count * width)
        entries += rows * width
    check = check_of(steps, entries)
    kind = f"Block {alphabet}"
    declared: dict[Block | None, Declaration] = {None: Declaration("symbols", kind, [".symbols _"])}
    for block in blocks:
        runs: list[Part] = [
            ("List.replicate", len(list(run)), declared[column])
            for column, run in groupby(block.columns)
        ]
        short: list[Part] = [declared[column] for column in block.columns]
        columns: Part = ("List.flatten", runs) if len(short) > 3 * len(runs) else short
        sets = [check.naturals("rows", rows) for rows in block.sets]
        declared[block] = Declaration("block", kind, [".join", columns, sets])
    return check.proves(statement, "Block.code", declared[root])


def _below(block: Block, seen: set[Block]) -> Iterable[Block]:
    seen.add(block)
    for column in block.columns:
        if column and column not in seen:
            yield from _below(column, seen)
    yield block
