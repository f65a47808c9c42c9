"""The rule for blocks that permutations of the points keep."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from certlang.algebra.maps import Perm
from certlang.expanders.symmetric.closure import close
from certlang.families.covering.blocks import Blocks
from certlang.families.covering.family import Covering
from certlang.families.covering.subsets import choose, derived, uncovered, with_point
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge, reserve
from certlang.values import arrays
from certlang.values.text import counted
from certlang.values.types import Array

_WHAT = "following the symmetries of the blocks"
_MOST_GENERATORS = 12
_WORTH_SPLITTING = 200_000  # subsets of blocks


def one_point_of_each_orbit(
    problem: Covering, form: Blocks, prover: Prover
) -> Proof | Refutation | None:
    """If a group keeps the blocks, only the t-sets through one point of each orbit need a test.

    Proof. Take the first orbit that a t-set meets, and move a point of the set that lies in it
    to the orbit's least point. The image is covered exactly when the set is, and it avoids the
    earlier orbits. What is left is to cover t - 1 points by the blocks through that point, and
    the same argument applies to that with any permutations of the group that fix the point.
    """
    generators = []
    for images in _permutations(form):
        charge(30 * form.array.size, _WHAT)
        moved = np.sort(np.append(images, problem.v)[form.array], axis=1)
        if not arrays.rows_in(moved, form.array).all():  # hypothesis
            continue
        generators.append(images)
    if not generators:
        return None
    search = _Search()
    missed = search.split(form.array, problem.v, problem.t, generators)
    if missed is not None:  # hypothesis
        return problem.not_covered(form, missed)
    kept = f"{counted(form.size(), 'block')} that {counted(len(generators), 'permutation')} keep"
    summary = f"{kept}{'s' * (len(generators) == 1)}, tested in {counted(search.cases, 'case')}"
    return Proof("covering orbits", summary, size=form.size())


def _permutations(form: Blocks) -> list[Array]:
    """Those of the maps that permute the labels, as permutations of their places."""
    labels, found = form.labels.tolist(), []
    place = {label: number for number, label in enumerate(labels)}
    for each in form.maps:
        if isinstance(each, Perm) and form.labels.dtype != object:
            charge(300 * len(labels), _WHAT)
            images = np.array([place.get(each.image(label), -1) for label in labels])
            if images.min() < 0:  # hypothesis
                continue
            found.append(images)
    return found


@dataclass
class _Search:
    cases: int = 0

    def split(self, blocks: Array, v: int, t: int, group: list[Array]) -> tuple[int, ...] | None:
        left = np.ones(v, bool)
        while left.sum() >= t:
            point = int(left.argmax())
            orbit, stabiliser = _orbit_and_stabiliser(point, group)
            left[point] = False
            kept = np.flatnonzero(left)
            rest, number = derived(blocks, v, point, kept), np.cumsum(left) - 1
            work = len(rest) * choose(rest.shape[1], t - 1)
            if stabiliser and t > 1 and work > _WORTH_SPLITTING:
                found = self.split(rest, len(kept), t - 1, [number[g[kept]] for g in stabiliser])
            else:
                self.cases += 1
                found = uncovered(rest, len(kept), t - 1)
            if found is not None:
                return with_point(found, point, kept)
            left[orbit] = False
        return None


def _orbit_and_stabiliser(point: int, group: list[Array]) -> tuple[list[int], list[Array]]:
    """The orbit of a point, and some products of the generators that fix it (Schreier's)."""
    identity = np.arange(len(group[0]))
    reaching, orbit = {point: identity}, {point: None}
    fixing: dict[bytes, Array] = {identity.tobytes(): identity}

    def images(newest: list[int]) -> Iterator[int]:
        for origin in newest:
            charge(len(group) * (3000 + 6 * len(identity)), _WHAT)
            reserve(8 * len(identity) * len(orbit) * (1 + 2 * len(group)), _WHAT)
            for generator in group:
                product = generator[reaching[origin]]
                target = int(product[point])
                if reaching.setdefault(target, product) is not product:
                    back = np.empty_like(identity)
                    back[reaching[target]] = identity
                    fixing.setdefault(back[product].tobytes(), back[product])
                yield target

    close(orbit, images)
    found = list(fixing.values())[1:]
    return list(orbit), found[:: -(-len(found) // _MOST_GENERATORS) or 1]
