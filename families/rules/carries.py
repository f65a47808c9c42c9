"""Solutions of a linear equation among numerals, found digit by digit."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import TypeAlias

import numpy as np

from certlang.algebra.modular import charge_entries, widened
from certlang.expanders import base
from certlang.expanders.integers.numerals import Numerals
from certlang.expanders.sets.counting import runs
from certlang.expanders.sets.product import Product, Run, form_of, run_of
from certlang.expanders.sets.union import Union
from certlang.expanders.symmetric.arrangements import Arrangements
from certlang.families.lineq import LinEq
from certlang.problems.family import Prover
from certlang.problems.verdict import Proof, Refutation
from certlang.runtime.budget import charge, hold
from certlang.runtime.costs import multiply_steps
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.text import counted

Carries: TypeAlias = tuple[int, int | None]
"""The carry of pu + rv - (p + r)w; and that of u - v, or None once u and v are known to differ."""

State: TypeAlias = tuple[Carries, tuple[int, ...]]
"""The carries, and for u, v and w the number of the product that their other digits come from."""

Digits: TypeAlias = tuple[int, int, int]
Edge: TypeAlias = tuple[list[int], int]  # the values that a place can have, and the next product

_WHAT = "following carries through the digits"
_BLOCK_PAIRS = 1 << 16
_SMALL_UNION = 64  # which is read as one place


def carry_automaton(problem: LinEq, form: Numerals, prover: Prover) -> Proof | Refutation | None:
    """Numerals hold a solution exactly if digits lead from no carry to no carry, with u != v.

    Proof. A sum of numerals is 0 exactly if at each place, from the last, the digits and the carry
    sum to a multiple of the base, and no carry is left. That holds for digits of any size, so two
    spellings of one number do no harm.
    """
    if base.is_empty(form):
        return None
    weights = problem.weights()
    known: dict[tuple[object, ...], dict[Carries, Digits]] = {}
    layers: list[tuple[int, dict[State, tuple[State, Digits]]]] = []
    states: list[State] = [((0, 0), (0, 0, 0))]
    for radix, edges in _places(form):
        layer = {}
        for state in states:
            carries, sources = state
            charge(2000 * prod(len(edges[source]) for source in sources), _WHAT)
            for choice in product(*(edges[source] for source in sources)):
                values, targets = zip(*choice, strict=True)
                key = (*map(id, values), carries)  # `_places` keeps each list, and one radix for it
                if key not in known:
                    known[key] = _moves(weights, values, radix, carries)
                charge(400 * len(known[key]), _WHAT)
                for onward, digits in known[key].items():
                    layer[onward, targets] = state, digits
        hold(200 + 300 * len(layer), _WHAT)
        layers.append((radix, layer))
        states = list(layer)
    last = next((state for state in states if state[0][0] == 0 and state[0][1] != 0), None)
    if last is None:  # suffices
        most = max((len(layer) for _, layer in layers), default=1)
        summary = f"{counted(len(layers), 'place')}, with at most {counted(most, 'state')} at each"
        return Proof("carry automaton", summary, size=form.size())
    numbers = [0, 0, 0]
    for radix, layer in reversed(layers):
        last, digits = layer[last]
        charge(3 * multiply_steps(numbers[0].bit_length(), radix.bit_length()), _WHAT)
        numbers = [number * radix + digit for number, digit in zip(numbers, digits, strict=True)]
    return problem.refutation(problem.solution(*(form.offset + number for number in numbers)))


def sphere(problem: LinEq, form: Numerals, prover: Prover) -> Proof | None:
    """Numerals hold no solution if nothing carries and the digits lie on a sphere (Behrend 1946).

    Proof. Without carries, pu + rv = (p + r)w holds in each place. So the digits of w lie between
    those of u and v, and a line meets a sphere only twice.
    """
    if not isinstance(form.digits, Arrangements) or base.is_empty(form):
        return None
    (p, r), outline = problem.weights(), base.filled_shape(form.digits)
    if not p:  # hypothesis
        return None
    largest_gap = (p + r) * (outline.high - outline.low)
    if any(radix <= largest_gap for radix in form.bases()[1:]):  # hypothesis
        return None
    digits = form.digits.patterns.array
    charge_entries(digits.size, 1 << 64 + 2 * max(-outline.low, outline.high).bit_length())
    if len({sum(int(x) ** 2 for x in row) for row in digits.tolist()}) > 1:  # hypothesis
        return None
    summary = f"{counted(outline.width, 'digit')} with one sum of squares, and no carries"
    return Proof("sphere", summary, size=form.size())


def _places(form: Numerals) -> Iterator[tuple[int, list[list[Edge]]]]:
    """From the last place on: its radix, and the edges from each product that is left."""
    bases, stop = form.bases(), base.filled_shape(form.digits).width
    values: dict[tuple[Run, tuple[int, ...]], list[int]] = {}
    products = [runs.trimmed(run_of(form.digits))]
    while stop:
        start = stop - min(_last_width(run[-1][0]) for run in products)
        radices, edges = tuple(bases[start:stop]), []
        onward: dict[Run, int] = {}
        for run in products:
            halves = runs.split(run, start)
            for _, last in halves:
                if (last, radices) not in values:
                    listed = Numerals(form_of(last), radices).points().array.ravel()
                    hold(50 * len(listed), _WHAT)
                    values[last, radices] = sorted(listed.tolist())
            edges.append(
                [
                    (values[last, radices], onward.setdefault(runs.trimmed(rest), len(onward)))
                    for rest, last in halves
                ]
            )
        yield prod(radices), edges
        products, stop = list(onward), start


def _last_width(form: Form) -> int:
    """The width of the narrowest factor that a form ends with."""
    waiting, seen, least = [form], {form}, base.filled_shape(form).width
    while waiting:
        form = waiting.pop()
        parts: list[Form] = []
        if isinstance(form, Product):
            parts = [runs.trimmed(form.factors)[-1][0]]
        elif isinstance(form, Union) and form.bound() > _SMALL_UNION:
            parts = [term for term in form.terms if not base.is_empty(term)]
        charge(1000 + 500 * len(parts), _WHAT)
        least = min(least, base.filled_shape(form).width)
        waiting += [part for part in parts if part not in seen]
        seen.update(parts)
    return least


def _moves(
    weights: tuple[int, int], values: tuple[list[int], ...], radix: int, carries: Carries
) -> dict[Carries, Digits]:
    """The carries that one more place can lead to, each with digits that do so."""
    (p, r), (carry, gap) = weights, carries
    largest = max(max(-each[0], each[-1], 1) for each in values)
    bound = 4 * (p + r) * largest + abs(carry) + abs(gap or 0) + radix
    charge_entries(len(values[0]) * len(values[1]) // 8 + len(values[2]), bound, passes=32)
    us, vs, ws = (widened(each, bound) for each in values)
    residues = (p + r) * ws % radix
    order = np.argsort(residues)
    residues, moves = residues[order], {}
    step = max(1, _BLOCK_PAIRS // len(vs))
    for start in range(0, len(us), step):
        sums = (carry + p * us[start : start + step, None] + r * vs).ravel()
        wanted = sums % radix
        firsts = residues.searchsorted(wanted)
        counts = residues.searchsorted(wanted, "right") - firsts
        charge_entries(3 * int(counts.sum()), bound, passes=8)
        pairs = np.arange(len(sums)).repeat(counts)
        thirds = np.arange(len(pairs)) + (firsts + counts - counts.cumsum())[pairs]
        u, v, w = us[start + pairs // len(vs)], vs[pairs % len(vs)], ws[order[thirds]]
        gaps = (gap or 0) + u - v
        equal = (gaps % radix == 0) & (gap is not None)
        onward = np.stack([(sums[pairs] - (p + r) * w) // radix, equal * (gaps // radix), equal], 1)
        found = np.unique(arrays.row_keys(onward), return_index=True)[1]
        charge(1500 * len(found), _WHAT)
        hold(300 * len(found), _WHAT)
        for i in found.tolist():
            key = int(onward[i, 0]), int(onward[i, 1]) if equal[i] else None
            moves[key] = int(u[i]), int(v[i]), int(w[i])
    return moves
