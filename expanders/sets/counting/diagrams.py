"""A diagram of some sets maps each bit mask over them to the number of points in just those."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from certlang.runtime.budget import charge, reserve
from certlang.runtime.costs import multiply_steps

Diagram: TypeAlias = dict[int, int]
WHAT = "counting the points that sets share"


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mapped(diagram: Diagram, images: Sequence[int]) -> Diagram:
    """The diagram of sets that are unions: set i lies in those of the mask `images[i]`."""
    result: Diagram = defaultdict(int)
    for mask, count in diagram.items():
        charge(300 + mask.bit_count() * (200 + len(images) // 20), WHAT)
        image = 0
        for index in bits(mask):
            image |= images[index]
        result[image] += count
    return result


def linked(atoms: Diagram) -> list[tuple[int, list[int]]]:
    """The groups of sets that shared points link, each as a mask, with its atoms."""
    groups: list[tuple[int, list[int]]] = []
    covered = 0
    for mask in atoms:
        joined, own = mask, [mask]
        if mask & covered:
            charge(len(groups) * (150 + mask.bit_length() // 15), WHAT)
            for group, others in groups:
                if group & mask:
                    joined, own = joined | group, _joined(own, others)
            groups = [each for each in groups if not each[0] & mask]
        groups.append((joined, own))
        covered |= mask
    return groups


def _joined(one: list[int], other: list[int]) -> list[int]:
    shorter, longer = sorted((one, other), key=len)
    longer += shorter
    return longer


def add_products(result: Diagram, left_atoms: Diagram, right_atoms: Diagram, sets: int) -> None:
    """Add the diagram of products, from those of their halves."""
    meeting = defaultdict(list)
    for mask in right_atoms:
        for product in bits(mask):
            meeting[product].append(mask)
    widest = max(right_atoms.values()).bit_length()
    for mask, count in left_atoms.items():
        groups = [meeting[product] for product in bits(mask)]
        charge(sum(map(len, groups)) * (50 + sets // 30), WHAT)
        partners = dict.fromkeys(other for group in groups for other in group)
        charge(len(partners) * (200 + multiply_steps(count.bit_length(), widest)), WHAT)
        size = 200 + (count.bit_length() + widest + sets) // 8
        reserve((len(result) + len(partners)) * size, WHAT)
        for other in partners:
            result[mask & other] += count * right_atoms[other]
