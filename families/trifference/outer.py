"""The exact outer test: do each three words of a linear code over GF(3^r) differ somewhere?

Three words that show three symbols nowhere are a translate of t, -t and s, where each symbol of t
is 0 or plus or minus that of s (Alfarano, Borello and Neri 2024). Then the zeros of t, t - s and
t + s cover all positions, and any of these can serve as t. So t has zeros in a third of them.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from certlang.algebra.fields import Field
from certlang.algebra.linear import Echelon
from certlang.algebra.modular import from_digits
from certlang.families.trifference.outer_kernel import OVERRUN, first_fault, rotated
from certlang.families.trifference.outer_plan import Block, Plan, Planner
from certlang.families.trifference.subsets import subsets
from certlang.families.trifference.symmetry import Rotation, rotations, twist
from certlang.families.trifference.trits import pack, unpack
from certlang.runtime.budget import charge, current
from certlang.runtime.slices import first_witness
from certlang.values.text import counted
from certlang.values.types import Array

_WHAT = "running the exact outer test"
_WORTH_A_SYMMETRY = 30_000_000
_TASK_STEPS = 1_000_000
_ROUND_STEPS = 100_000_000
_GLANCE_TASKS = 100
_MOST_PIECES = 1 << 40


def outer_fault(code: Echelon, field: Field) -> Array | str:
    """Three distinct words that show three symbols nowhere; or, if there are none, what was done.

    The field is GF(3^r) with r > 1, and the length is in 1..63.
    """
    planner = Planner(field, *code.rows.shape)
    plan = cheapest_plan(planner, code, field)
    if plan.steps > current().left:
        if (fault := _glance(planner, code, field)) is not None:
            return fault
        raise current().refusal(plan.steps, _WHAT)
    search = _Search(planner, plan, code, field)
    listed = [least_subsets(block, plan.rotation) for block in plan.blocks]
    for block, masks in enumerate(listed):
        if (fault := search.run(block, masks)) is not None:
            return fault
    period = plan.rotation.period
    symmetry = f", up to a verified rotation of order {period}" if period > 1 else ""
    subcodes = counted(sum(map(len, listed)), "subcode")
    return f"every word with {planner.zeros} or more zeros tested, in {subcodes}{symmetry}"


def cheapest_plan(planner: Planner, code: Echelon, field: Field) -> Plan:
    plain = planner.best(Rotation(1, tuple(range(planner.length))))
    if plain.steps < _WORTH_A_SYMMETRY:
        return plain
    for plan in sorted(map(planner.best, rotations(planner.length))):
        if plan.steps >= plain.steps:
            break
        if twist(plan.rotation, code, field) is None:  # hypothesis
            continue
        return plan
    return plain


def least_subsets(block: Block, rotation: Rotation) -> Array:
    """The sets of zeros to try in a block: the least of each class under the rotation."""
    masks = turned = subsets(block.size, block.zeros, _WHAT) << block.start
    for _ in range(1, rotation.period):
        charge(10_000 + 6 * len(masks), _WHAT)
        turned = rotated(turned, *rotation.masks)  # type: ignore[arg-type, assignment]
        masks, turned = masks[masks <= turned], turned[masks <= turned]
    return masks


def _glance(planner: Planner, code: Echelon, field: Field) -> Array | None:
    """Try a few words of a code that is too large, since a fault among them settles it."""
    zeros = min(planner.zeros, planner.dimension - 1)
    rotation = Rotation(1, tuple(range(planner.length)))
    search = _Search(planner, Plan(0, rotation, (Block(0, planner.length, zeros),)), code, field)
    return search.run(0, subsets(min(zeros + 2, planner.length), zeros, _WHAT), _GLANCE_TASKS)


class _Search:
    def __init__(self, planner: Planner, plan: Plan, code: Echelon, field: Field) -> None:
        self.planner, self.plan, self.field = planner, plan, field
        self.order = list(plan.rotation.order)
        powers_of_x = 3 ** np.arange(field.degree)[:, None]
        words = field.multiply(code.rows[:, None, self.order], powers_of_x)
        digits = field.coefficients(words.reshape(planner.rows, -1)).swapaxes(1, 2)
        self.basis = pack(digits.reshape(-1, planner.length)).reshape(planner.rows, -1)
        self.blocks = np.array([(block.mask, block.zeros) for block in plan.blocks], np.int64)

    def run(self, block: int, masks: Array, most_tasks: int | None = None) -> Array | None:
        """Search the subcodes that are 0 on these masks, in rounds.

        How many words have many zeros is not known beforehand. So each round is charged what a
        random code would take, may not take more than is left, and then pays any excess.
        """
        planner, budget = self.planner, current()
        share = len(self.plan.blocks) * max(len(masks), 1)
        steps = planner.subcode_steps(self.plan.blocks[block].zeros)
        steps += 0 if most_tasks else planner.system_steps(self.plan.rotation.period) // share
        pieces = min(-(-steps // _TASK_STEPS), _MOST_PIECES)
        steps = min(steps // pieces, _TASK_STEPS)
        tasks = min(len(masks) * pieces, most_tasks or len(masks) * pieces)
        turn = np.array(self.plan.rotation.masks, np.int64)
        code = block, self.blocks, turn, self.basis, planner.length, planner.length - planner.zeros
        done = 0
        while done < tasks:
            count = min(max(min(_ROUND_STEPS, budget.left // 256) // steps, 1), tasks - done)
            quota, spent = min(budget.left // count, 1 << 60), np.zeros(count, np.int64)
            arguments: tuple[Any, ...] = masks, pieces, done, *code, quota, spent
            found = first_witness(first_fault, count, count * steps, _WHAT, *arguments)
            if found is not None and found[0] == OVERRUN:
                charge(min(quota, _ROUND_STEPS, budget.left), _WHAT)
                raise budget.refusal(0, _WHAT)
            if found is not None:
                return self._triple(found[1])
            charge(max(int(spent.sum()) - count * steps, 0), _WHAT)
            done += count
        return None

    def _triple(self, pair: Array) -> Array:
        digits = unpack(pair.reshape(-1, 2), self.planner.length)
        s, t = from_digits(digits.reshape(2, self.field.degree, -1).swapaxes(1, 2), 3)
        return np.array([t, self.field.negative(t), s])[:, np.argsort(self.order)]
