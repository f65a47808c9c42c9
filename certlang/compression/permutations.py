"""Permutations as text, and those that people are likely to have built an object with."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.compression import literals
from certlang.compression.code import Code, call, shortest
from certlang.compression.rows import work
from certlang.values.types import Array

_MANY_POINTS = 1000


def cycles_of(images: Array) -> list[list[int]]:
    work(len(images), 150)
    targets, seen, cycles = images.tolist(), set(), []
    for start in range(len(targets)):
        cycle, point = [], start
        while point not in seen:
            seen.add(point)
            cycle.append(point)
            point = targets[point]
        if len(cycle) > 1:
            cycles.append(cycle)
    return cycles


def permutation_code(images: Array, negate: Array | None = None) -> Code:
    formula = _formula(images)
    written = formula if formula and len(images) > _MANY_POINTS else literals.short_list(images)
    written = shortest([written, formula or written])
    if negate is not None and len(negate):
        return call("perm", written, Code("negate=", literals.integer_set(negate)))
    if written is formula and len(images) > _MANY_POINTS:
        return call("perm", written)
    work(len(images), 300)
    texts = []
    for cycle in cycles_of(images):
        is_run = len(cycle) > 2 and cycle == list(range(cycle[0], cycle[0] + len(cycle)))
        texts.append(f"{cycle[0]}..{cycle[-1]}" if is_run else f"({','.join(map(str, cycle))})")
    return shortest([call("perm", written), call("cycles", ", ".join(texts))])


def _formula(images: Array) -> Code | None:
    """The images as an affine map or a rotation of blocks, with a fixed point at an end or not."""
    count = len(images)
    work(count, 100)
    if (images == np.arange(count)).all():
        return Code(f"0..{count - 1}")
    for low, high in ((0, count), (1, count), (0, count - 1)):
        size, part = high - low, images[low:high] - low
        if size < 2 or part.min() < 0 or part.max() >= size:
            continue
        block, step = int(np.argmax(part == 0)) + 1, int(part[1] - part[0]) % size
        if (part == (step * np.arange(size) + part[0]) % size).all():
            formula = f"({f'{step} * ' * (step != 1)}x + {part[0]}) % {size}"
        elif (part == _turned(size, block)).all():
            formula = f"x - x % {block} + (x + 1) % {block}"
        else:
            continue
        return Code(f"{'[0] + ' * low}[{'1 + ' * low}{formula} for x in range({size})]")
    return None


def _turned(size: int, block: int) -> Array:
    places = np.arange(size)
    return places - places % block + (places + 1) % block


def divisors(number: int) -> list[int]:
    work(number, 4)
    return (np.flatnonzero(number % np.arange(1, number + 1) == 0) + 1).tolist()


def usual_permutations(count: int) -> Iterator[Array]:
    """Rotations, rotations of equal blocks, and the mirror; with a last point fixed or not."""
    yield np.arange(count)[::-1]
    for size in (count, count - 1) if count > 2 else ():
        fixed = np.arange(size, count)
        for step in divisors(size)[:-1]:
            yield np.concatenate([(np.arange(size) + step) % size, fixed])
            if step > 1:
                yield np.concatenate([_turned(size, size // step), fixed])
