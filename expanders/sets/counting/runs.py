"""Cutting products at any coordinate, so that terms which split differently can be compared."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from certlang.expanders import base, layout
from certlang.expanders.sets.product import Product, Run, merged, run_of
from certlang.runtime.budget import charge
from certlang.values import arrays
from certlang.values.form import Form
from certlang.values.points import Points


def run_width(run: Run) -> int:
    return sum(base.filled_shape(form).width * power for form, power in run)


def trimmed(run: Run) -> Run:
    """The run without the factors that hold only the empty point."""
    return merged(factor for factor in run if base.filled_shape(factor[0]).width)


def is_joint(run: Run, position: int) -> bool:
    """Whether two factors of the run meet at this position."""
    for form, power in run:
        width = base.filled_shape(form).width
        if position < width * power:
            inside = position % width
            return not inside or (isinstance(form, Product) and is_joint(form.factors, inside))
        position -= width * power
    return True


def joints(run: Run) -> list[int]:
    """The inner positions at which factors meet; of those inside a power, the most central."""
    middle = run_width(run) // 2
    found, start = [], 0
    for form, power in run:
        width = base.filled_shape(form).width
        found.append(start)
        if power > 1 and width:
            found.append(start + width * min(max((middle - start) // width, 1), power - 1))
        start += width * power
    return [position for position in found if 0 < position < start]


def best_cut(runs: Collection[Run]) -> tuple[int, bool]:
    """A central position at which to cut runs of one width, and whether each has a joint there.

    Some run must have a joint.
    """
    charge(1000 * sum(map(len, runs)), "comparing products")
    width = run_width(next(iter(runs)))
    positions = {position for run in runs for position in joints(run)}
    central = sorted(positions, key=lambda position: (abs(2 * position - width), position))
    for position in central:
        for run in runs:
            charge(300 * len(run), "comparing products")
            if not is_joint(run, position):
                break
        else:
            return position, True
    return central[0], False


def split(run: Run, position: int) -> list[tuple[Run, Run]]:
    """Pairs of runs, the first of width `position`, whose products have the run as their union.

    No factor may be empty. A factor that lies across the cut is listed, unless it is made of
    products. The products may overlap only if the terms of such a union do.
    """
    charge(3000 + 600 * len(run), "cutting a product")
    for index, (form, power) in enumerate(run):
        width = base.filled_shape(form).width
        if position >= width * power:
            position -= width * power
            continue
        copies, inside = divmod(position, width)
        before = (*run[:index], (form, copies))
        after = ((form, power - copies - bool(inside)), *run[index + 1 :])
        halves = _halves(form, inside) if inside else [((), ())]
        return [(merged(before + left), merged(right + after)) for left, right in halves]
    return [(run, ())]


def _halves(form: Form, position: int) -> list[tuple[Run, Run]]:
    known = vars(form).setdefault("_halves", {})
    if position not in known:
        if isinstance(form, Product):
            known[position] = split(form.factors, position)
        elif (plain := base.refined(form)) is not form:
            known[position] = split(run_of(plain), position)
        elif base.alternatives(form) != (form,):
            terms = [term for term in base.alternatives(form) if not base.is_empty(term)]
            pairs = (pair for term in terms for pair in split(run_of(term), position))
            known[position] = list(dict.fromkeys(pairs))
        else:
            known[position] = [
                (((heads, 1),), ((tails, 1),)) for heads, tails in blocks(form.points(), position)
            ]
    return known[position]


def blocks(points: Points, position: int) -> list[tuple[Points, Points]]:
    """Listed points as disjoint products: heads that have the same tails go together."""
    heads = layout.columns(points, 0, position)
    tails = layout.columns(points, position, points.width)
    head_keys, tail_keys = arrays.row_keys(heads.array), arrays.row_keys(tails.array)
    charge(layout.CALL_STEPS + 200 * len(head_keys), "cutting a list of points")
    order = np.lexsort((tail_keys, head_keys))
    groups: dict[bytes, tuple[list[int], np.ndarray]] = {}
    starts = np.flatnonzero(np.diff(head_keys[order])) + 1
    charge(3000 * len(starts), "cutting a list of points")
    for rows in np.split(order, starts):
        groups.setdefault(tail_keys[rows].tobytes(), ([], rows))[0].append(rows[0])
    charge(layout.CALL_STEPS * len(groups), "cutting a list of points")
    return [
        (layout.chosen(heads, np.array(firsts)), layout.chosen(tails, rows))
        for firsts, rows in groups.values()
    ]
