"""The exact size of unions, intersections and differences of products, without listing them.

A point lies in a product when each half lies in the product's half, so the Venn diagram of products
follows from the diagrams of their halves. Diagrams are remembered, so a power takes logarithmic
time, and shared parts are counted once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.sets.counting import runs
from certlang.expanders.sets.counting.columns import columns_of
from certlang.expanders.sets.counting.diagrams import (
    WHAT,
    Diagram,
    add_products,
    bits,
    linked,
    mapped,
)
from certlang.expanders.sets.product import Product, Run, form_of, run_of
from certlang.runtime.budget import charge, hold, reserve
from certlang.runtime.costs import multiply_steps
from certlang.values import arrays
from certlang.values.columns import Fields
from certlang.values.form import Form
from certlang.values.points import Points

Work: TypeAlias = Generator[tuple[Run, ...], Diagram, Diagram]
"""Yields the sets whose diagram it needs, in place of recursion, which would overflow the stack."""

_FEW_TERMS = 10
_MOST_COMPARED = 64  # sets that are asked about their overlap pair by pair


def count_shared(forms: Sequence[Form], width: int) -> int:
    """How many points of this width lie in all the forms, each a union or a subset or a range."""
    if _has_several_fields(forms):  # hypothesis
        points = forms[0].points()
        return int(np.logical_and.reduce([base.holds(form, points) for form in forms]).sum())
    top: tuple[Run, ...] = tuple(((form, 1),) for form in forms)
    return _solved(top, _opened(top, width)).get((1 << len(forms)) - 1, 0)


def count_union(union: Form) -> int:
    """The size of a union of one width that is not empty."""
    if _has_several_fields([union]):  # hypothesis
        return len(union.points().array)
    terms = [term for term in base.alternatives(union) if not base.is_empty(term)]
    sets = tuple(dict.fromkeys(runs.trimmed(run_of(term)) for term in terms))
    return _swept(sets) if len(sets) > _FEW_TERMS else sum(_solved(sets, _diagram(sets)).values())


def _has_several_fields(forms: Sequence[Form]) -> bool:
    """Elements of two fields differ, and yet may equal one integer, so they have no diagram."""
    return len(frozenset().union(*map(base.possible_fields, forms)) - {None}) > 1


def _swept(terms: tuple[Run, ...]) -> int:
    """The size of a union. Many terms can have a huge diagram, so it is read a column at a time.

    A state is the set of endings that some starts allow, and maps to the number of those starts.
    """
    layers: list[tuple[list[Run], list[tuple[int, int]]]] = []
    endings = [0] * len(terms)
    for forms, repeat in reversed(columns_of(terms, cache(form_of))):
        charge(500 * len(forms), WHAT)
        hold(100 * len(forms), WHAT)
        factors = {form: place for place, form in enumerate(dict.fromkeys(forms))}
        known: dict[tuple[int, int], int] = {}  # an ending is a factor and a shorter ending
        pairs = zip(map(factors.__getitem__, forms), endings, strict=True)
        endings = [known.setdefault(pair, len(known)) for pair in pairs]
        layers.append(
            ([run_of(form) if repeat == 1 else ((form, repeat),) for form in factors], list(known))
        )
    states = {frozenset(endings): 1}
    for factor_runs, parts in reversed(layers):
        after: dict[frozenset[int], int] = defaultdict(int)
        diagrams: dict[tuple[int, ...], list[tuple[list[int], int]]] = {}
        for state, ways in states.items():
            charge(2000 + 150 * len(state), WHAT)
            onward = defaultdict(list)
            for ending in state:
                factor, rest = parts[ending]
                onward[factor].append(rest)
            present = tuple(sorted(onward))
            if present not in diagrams:
                sets = tuple(runs.trimmed(factor_runs[factor]) for factor in present)
                atoms = _solved(sets, _diagram(sets)).items()
                diagrams[present] = [([present[i] for i in bits(mask)], n) for mask, n in atoms]
            for inside, count in diagrams[present]:
                rests = frozenset().union(*map(onward.__getitem__, inside))
                charge(
                    700
                    + 50 * (len(rests) + len(inside))
                    + multiply_steps(ways.bit_length(), count.bit_length()),
                    WHAT,
                )
                after[rests] += ways * count
            reserve(len(after) * (300 + 60 * len(state)) // 2, WHAT)
        states = after
    return sum(states.values())


def _solved(top: tuple[Run, ...], first: Work) -> Diagram:
    stack = [(top, first)]
    answer = _known(top).get(top)
    if answer is not None:
        return answer
    while stack:
        sets, work = stack[-1]
        try:
            wanted = work.send(answer)  # type: ignore[arg-type]
        except StopIteration as done:
            answer = _known(sets)[sets] = done.value
            hold(200 * len(answer) + len(answer) * len(sets) // 8, WHAT)
            stack.pop()
            continue
        charge(2000 + 100 * sum(map(len, wanted)), WHAT)
        answer = _known(wanted).get(wanted)
        if answer is None:
            hold(1000 + 100 * len(wanted), WHAT)
            stack.append((wanted, _diagram(wanted)))
    return answer or {}


def _known(sets: tuple[Run, ...]) -> dict[tuple[Run, ...], Diagram]:
    """Diagrams are kept on their first form, so they last as long as they can be asked for."""
    return vars(sets[0][0][0]).setdefault("_diagrams", {}) if sets[0] else {}


def _only(run: Run) -> Form | None:
    return run[0][0] if len(run) == 1 and run[0][1] == 1 else None


def _diagram(sets: tuple[Run, ...]) -> Work:
    """The sets are not empty, and have one width."""
    if len(sets) == 1:
        return {1: form_of(sets[0]).size()}
    width = runs.run_width(sets[0])
    if any(
        isinstance(only, Product) or base.conditions(only)
        for only in filter(None, map(_only, sets))
    ):
        return (yield from _opened(sets, width))
    forms = [form_of(run) for run in sets]
    leaves = [index for index, run in enumerate(sets) if _only(run) or not run]
    if leaves:
        return (yield from _with_leaves(sets, forms, leaves))
    position, shared = runs.best_cut(sets)
    if not shared and sum(form.bound() for form in forms) * width <= 16 * base.SMALL:
        return (yield from _with_listed(sets, forms, range(len(sets))))
    return (yield from _cut(sets, position))


def _opened(sets: tuple[Run, ...], width: int) -> Work:
    """Write the sets in terms of their own terms."""
    index: dict[Run, int] = {}

    def mask_of(forms: Sequence[Form]) -> int:
        mask = 0
        for form in forms:
            charge(2000, WHAT)
            outline = base.shape(form)
            if outline is not None and outline.width == width:
                mask |= 1 << index.setdefault(runs.trimmed(run_of(form)), len(index))
        return mask

    tests = [_membership(form_of(run), mask_of) for run in sets]
    if not index:
        return {}
    diagram = yield tuple(index)
    if all(len(needed) == 1 and not barred for needed, barred in tests):
        images = [0] * len(index)
        for place, (needed, _) in enumerate(tests):
            for term in bits(needed[0]):
                images[term] |= 1 << place
        return mapped(diagram, images)
    result: Diagram = defaultdict(int)
    charge(len(diagram) * len(sets) * (600 + len(index) // 10), WHAT)
    for atom, count in diagram.items():
        mask = 0
        for place, (needed, barred) in enumerate(tests):
            mask |= (all(atom & each for each in needed) and not atom & barred) << place
        if mask:
            result[mask] += count
    return result


def _membership(form: Form, mask_of: Callable[[Sequence[Form]], int]) -> tuple[list[int], int]:
    """An atom lies in the form if it meets each mask of the list, and not the last mask."""
    needed, barred = base.conditions(form) or ((form,), ())
    return [mask_of(base.alternatives(part)) for part in needed], mask_of(barred)


def _cut(sets: tuple[Run, ...], position: int) -> Work:
    """Take the smaller halves first: products whose halves never meet need no more comparing."""
    halves = []
    owners: list[int] = []
    for place, run in enumerate(sets):
        for pair in runs.split(run, position):
            charge(3000 + len(owners) // 10, WHAT)
            halves.append(tuple(map(runs.trimmed, pair)))
            owners.append(1 << place)
    sides = list(zip(*halves, strict=True))
    near, far = sorted(sides, key=lambda side: max(form_of(run).bound() for run in set(side)))
    atoms = yield from _among(near, range(len(near)))
    result: Diagram = defaultdict(int)
    for group, own in linked(atoms):
        others = yield from _among(far, list(bits(group)))
        add_products(result, {mask: atoms[mask] for mask in own}, others, len(owners))
    return mapped(result, owners)


def _among(halves: Sequence[Run], chosen: Sequence[int]) -> Work:
    """The diagram of some of the halves, which may repeat, by their places."""
    places: dict[Run, int] = defaultdict(int)
    charge(len(chosen) * (500 + len(halves) // 20), WHAT)
    for index in chosen:
        places[halves[index]] |= 1 << index
    return mapped((yield tuple(places)), list(places.values()))


def _overlap(one: Form, other: Form) -> int | None:
    charge(1000, WHAT)
    for first, second in ((one, other), (other, one)):
        if isinstance(first, base.Expander) and (shared := first.overlap(second)) is not None:
            return shared
    return None


def _with_leaves(sets: tuple[Run, ...], forms: list[Form], leaves: list[int]) -> Work:
    """Some of the sets are no products, so they are listed, unless there is a better way."""
    small = [i for i in leaves if isinstance(forms[i], Points) or forms[i].bound() <= base.SMALL]
    if small:
        return (yield from _with_listed(sets, forms, small))
    if len(sets) == 2 and (shared := _overlap(*forms)) is not None:
        atoms = {1: forms[0].size() - shared, 2: forms[1].size() - shared, 3: shared}
        return {mask: count for mask, count in atoms.items() if count}
    for i in leaves if len(sets) <= _MOST_COMPARED else ():
        others = [j for j in range(len(sets)) if j != i]
        if all(_overlap(forms[i], forms[j]) == 0 for j in others):
            rest = yield tuple(sets[j] for j in others)
            return {**mapped(rest, [1 << j for j in others]), 1 << i: forms[i].size()}
    largest = max(leaves, key=lambda i: forms[i].bound())
    products = [i for i in range(len(sets)) if i not in leaves]
    if forms[largest].bound() > sum(forms[i].bound() for i in products):
        leaves = [i for i in range(len(sets)) if i != largest]
    return (yield from _with_listed(sets, forms, leaves))


def _with_listed(sets: tuple[Run, ...], forms: list[Form], listed: Sequence[int]) -> Work:
    """List some of the sets, and move their points out of the atoms of the others."""
    others = sorted(set(range(len(sets))) - set(listed))
    result: Diagram = defaultdict(int)
    if others:
        result = mapped((yield tuple(sets[i] for i in others)), [1 << i for i in others])
    parts = [forms[i].points() for i in listed]
    keys = layout.point_keys(parts)
    charge(150 * len(keys), WHAT)
    _, firsts, point_of = np.unique(keys, return_index=True, return_inverse=True)
    by_fields: dict[Fields, list[int]] = defaultdict(list)
    for place, part in enumerate(parts):
        by_fields[part.fields].append(place)
    homes = np.split(point_of, np.cumsum([len(part.array) for part in parts])[:-1])
    layout.charge_rows(len(firsts), len(sets) // 8 + 1, WHAT, 40)
    charge(layout.CALL_STEPS * len(sets), WHAT)
    masks = np.zeros((len(firsts), len(sets) // 8 + 1), np.uint8)
    for i, home in zip(listed, homes, strict=True):
        masks[home, i // 8] |= 1 << i % 8
    for places in by_fields.values() if others else ():
        home, rows = np.unique(np.concatenate([homes[p] for p in places]), return_index=True)
        points = layout.chosen(layout.stack([parts[p] for p in places]), rows)
        for i in others:
            masks[home[base.holds(forms[i], points)], i // 8] |= 1 << i % 8
    _, rows, counts = np.unique(
        arrays.row_keys(masks.astype(np.int64)), return_index=True, return_counts=True
    )
    charge(1000 * len(rows), WHAT)
    unlisted = sum(1 << i for i in others)
    for row, count in zip(masks[rows], counts.tolist(), strict=True):
        mask = int.from_bytes(row.tobytes(), "little")
        result[mask] += count
        result[mask & unlisted] -= count
    return {mask: count for mask, count in result.items() if mask and count}
