"""covering(v, k, t): few blocks of at most k of v points, with every t points in one of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from certlang.families import register
from certlang.families.answers import objects
from certlang.families.covering.blocks import Blocks, read_blocks
from certlang.families.covering.subsets import choose, uncovered
from certlang.problems.family import Family, Rule, require_integer
from certlang.problems.verdict import Proof, Refutation
from certlang.values.form import SETS, Form, Kind
from certlang.values.text import counted, show
from certlang.values.types import Set, Value


@dataclass(frozen=True)
class Covering(Family):
    name: ClassVar[str] = "covering"
    takes = SETS | {Kind.BLOCKS}
    answer = objects.Blocks("v", "k", "t")
    task = (
        "Find as few blocks of {k} points each, out of {v} points, as you can such that every set "
        "of {t} points lies in some block."
    )
    example = "problem covering(v=7, k=3, t=2)\nanswer orbit([{0, 1, 3}], cycles(0..6))"
    helpers = ("orbit", "perm", "cycles", "span", "support", "union")
    proved_forms = ("orbit",)
    sense: ClassVar[str] = "min"
    v: int
    k: int
    t: int

    def __post_init__(self) -> None:
        require_integer(self, "v", 1)
        require_integer(self, "k", 1, self.v)
        require_integer(self, "t", 1, self.k)

    def coerce(self, value: Value) -> Form:
        blocks = value if isinstance(value, Blocks) else read_blocks(value)
        fault = self._wrong_points(blocks) or self._long_block(blocks)
        if fault is not None:
            raise fault.error()
        return blocks

    def _wrong_points(self, blocks: Blocks) -> Refutation | None:
        count, labels = len(blocks.labels), blocks.labels
        if count == self.v:
            return None
        message = f"the blocks use {counted(count, 'label')}, but there are {show(self.v)} points"
        facts: dict[str, Value] = {"labels": count}
        if count > self.v:
            message += f": {show(labels, 200)}"
        elif count and labels.dtype != object and 0 <= labels[0] <= labels[-1] <= self.v:
            usual = np.arange(count + 1) + (int(labels[-1]) == self.v and labels[0] > 0)
            facts["unused"] = int(np.setdiff1d(usual, labels)[0])
            message += f": no block holds {facts['unused']}"
        return Refutation("labels", message, (), facts, "the labels may be of any kind")

    def _long_block(self, blocks: Blocks) -> Refutation | None:
        if blocks.array.shape[1] <= self.k:
            return None
        block = blocks.named(blocks.array[blocks.array[:, self.k].argmin()].tolist())
        message = f"the block {show(Set(block))} has {len(block)} points, and the limit is {self.k}"
        return Refutation("block-size", message, (block,))

    def test(self, form: Any) -> Proof | Refutation:
        missed = uncovered(form.array, self.v, self.t)
        if missed is not None:
            return self.not_covered(form, missed)
        summary = f"{counted(form.size(), 'block')}, all sets of {counted(self.t, 'point')} tested"
        return Proof("expansion", summary, size=form.size())

    def not_covered(self, form: Blocks, points: Sequence[int]) -> Refutation:
        named = form.named(points)
        message = f"no block holds {show(Set(named), 200)}"
        return Refutation("uncovered", message, facts={"subset": named})

    def cost(self, form: Any) -> int:
        return 100_000 + 4 * form.size() * choose(form.array.shape[1], self.t)

    def rules(self, form: Any) -> Sequence[Rule]:
        if not form.maps:
            return ()

        return (register.BLOCK_ORBITS,)

    def listing(self, form: Any) -> Iterator[Any]:
        return form.parts()
