"""How to reach every word with many zeros without reading the whole code.

Cut the positions into blocks. A word with z zeros has at least c[b] of them in some block b, if
the c[b] - 1 sum to less than z. So it lies in the subcode that is 0 on some c[b] positions there.
"""

from __future__ import annotations

from math import comb
from typing import NamedTuple

from certlang.algebra.fields import Field
from certlang.families.trifference.outer_kernel import WORDS_PER_STEP, system_steps
from certlang.families.trifference.symmetry import Rotation
from certlang.runtime.budget import charge

_MOST_BLOCKS = 6
_MOST_SUBSETS = 1 << 25


class Block(NamedTuple):
    start: int
    size: int
    zeros: int

    @property
    def mask(self) -> int:
        return (1 << self.size) - 1 << self.start


class Plan(NamedTuple):
    steps: int
    rotation: Rotation
    blocks: tuple[Block, ...]


class Planner:
    """Costs are those of a random code with these parameters. They never affect a verdict."""

    def __init__(self, field: Field, dimension: int, length: int) -> None:
        self.order, self.planes = field.order, 2 * field.degree
        self.dimension, self.length = dimension, length
        self.rows = dimension * field.degree
        self.zeros = -(-length // 3)
        # Words with enough zeros, up to scalars, each of which is one linear system.
        ways = self._ways(length, self.zeros)
        self.systems = self._words(0) * ways // self.order**length

    def _ways(self, length: int, zeros: int) -> int:
        """The number of all words of this length with at least so many zeros."""
        counts = range(max(zeros, 0), length + 1)
        charge(500 * len(counts), "planning the outer test")
        return sum(comb(length, count) * (self.order - 1) ** (length - count) for count in counts)

    def _words(self, zeros: int) -> int:
        return (self.order ** max(self.dimension - zeros, 1) - 1) // (self.order - 1)

    def subcode_steps(self, zeros: int) -> int:
        """The cost of scanning the subcode that is 0 at so many positions."""
        words, rest = self._words(zeros), self.length - zeros
        hits = words * self._ways(rest, self.zeros - zeros) // self.order**rest
        scan = words * self.planes // (4 * WORDS_PER_STEP)
        return system_steps(self.rows, 2 * self.planes) + scan + 10 * hits

    def system_steps(self, period: int) -> int:
        return self.systems * system_steps(self.rows, self.planes - 2) // period

    def best(self, rotation: Rotation) -> Plan:
        """The cheapest plan whose blocks the rotation maps to themselves."""
        period, runs = rotation.period, rotation.runs
        each = [self.subcode_steps(zeros) for zeros in range(self.zeros + 1)]

        def steps(block: Block) -> int:
            count = comb(block.size, block.zeros)
            listing = 12 * count if count <= _MOST_SUBSETS else count << 64
            return listing + -(-count // period) * each[block.zeros]

        choices = [[Block(0, self.length, 0)]]
        for count in range(1, min(runs, _MOST_BLOCKS) + 1):
            cuts = [*(period * (runs * b // count) for b in range(count)), self.length]
            blocks = []
            for b in range(count):
                start, size = cuts[b], cuts[b + 1] - cuts[b]
                spare = self.zeros - 1
                share = spare * cuts[b + 1] // self.length - spare * start // self.length
                charge(1500 * (share + 1), "planning the outer test")
                # A block may ask for fewer zeros than its share allows.
                blocks.append(min((Block(start, size, c + 1) for c in range(share + 1)), key=steps))
            choices.append(blocks)
        blocks = min(choices, key=lambda choice: sum(map(steps, choice)))
        return Plan(sum(map(steps, blocks)) + self.system_steps(period), rotation, tuple(blocks))
