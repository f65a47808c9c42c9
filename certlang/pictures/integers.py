"""Answers that live on the integers or on a grid of them."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.colors import to_rgb

from certlang.families.labs import correlations
from certlang.pictures import canvas
from certlang.pictures.canvas import Canvas, NotDrawable
from certlang.values.text import counted

_MOST = 2_000_000
_LARGEST = 1 << 52  # floats place larger ones wrongly


def corners(sheet: Canvas) -> str:
    n = sheet.family.n
    if n > _LARGEST:
        raise NotDrawable
    points = sheet.listed(_MOST)
    (axes,) = sheet.panels(4.6)
    remark = canvas.filled_cells(axes, points[:, 1], points[:, 0], (n, n))
    axes.invert_yaxis()
    axes.set(xlabel="x", ylabel="y")
    if "points" in sheet.witness:
        canvas.ring(axes, np.array(sheet.witness["points"]), sheet.mark, joined=True)
    return f"The chosen points of the grid. A corner is (x, y), (x + e, y) and (x, y + e).{remark}"


def lineq(sheet: Canvas) -> str:
    family = sheet.family
    if family.n > _LARGEST:
        raise NotDrawable
    numbers = sheet.listed(_MOST)
    # In rows as long as a power of a + b + 1, sets that are made of digits show their pattern.
    base, wanted = abs(family.a) + abs(family.b) + 1, math.isqrt(2 * family.n) + 1
    width = min((base**k for k in range(1, 64)), key=lambda w: abs(math.log(w) - math.log(wanted)))
    width = width if wanted // 3 <= width <= 3 * wanted else wanted
    shape = family.n // width + 1, width
    height = min(3.2, max(1.8, 5.6 * shape[0] / width))
    line, grid = sheet.stacked(1 + height, 0.3, height)
    canvas.filled_cells(line, 0 * numbers, numbers, (1, family.n + 1), "auto")
    line.set_yticks([])
    remark = canvas.filled_cells(grid, *np.divmod(numbers, width), shape, "auto")
    grid.yaxis.set_major_formatter(lambda row, _: f"{int(row) * width:,}")
    if "points" in sheet.witness:
        found = np.array(sheet.witness["points"])
        canvas.ring(line, np.column_stack([found, 0 * found]), sheet.mark)
        canvas.ring(grid, np.column_stack([found % width, found // width]), sheet.mark)
    return f"The chosen integers, on a line and in rows of {width:,}.{remark}"


def schur(sheet: Canvas) -> str:
    labels, colours = np.unique(sheet.listed(_MOST), return_inverse=True)
    count, length = len(labels), len(colours)
    if count > 60:
        raise NotDrawable
    step = -(-length // 600)
    used = np.zeros((count, -(-length // step)))
    np.add.at(used, (colours, np.arange(length) // step), 1)
    strength = np.where(used, 0.25 + 0.75 * used / used.max(1, keepdims=True), 0)[..., None]
    shades = canvas.palette(count + 1)(np.arange(1, count + 1))[:, None, :3]
    image = strength * shades + (1 - strength) * np.array(to_rgb(canvas.PALE))
    (axes,) = sheet.panels(min(4.6, 0.8 + 0.42 * count))
    right = used.shape[1] * step + 0.5
    axes.imshow(image, extent=(0.5, right, count - 0.5, -0.5), aspect="auto", interpolation="none")
    axes.hlines(np.arange(1, count) - 0.5, 0.5, right, "white", linewidth=min(4, 40 / count))
    if length <= 130:
        axes.vlines(np.arange(1, length) + 0.5, -0.5, count - 0.5, "white", linewidth=0.6)
    canvas.whole_ticks(axes)
    axes.set_yticks(range(count), [f"{size:,} in all" for size in np.bincount(colours)])
    axes.set_xlabel("integer")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    if "points" in sheet.witness:
        found = np.array(sheet.witness["points"])
        canvas.ring(axes, np.column_stack([found, colours[found - 1]]), sheet.mark)
    remark = f" Each column stands for {step:,} integers." if step > 1 else ""
    classes = counted(count, "colour class", "colour classes")
    return f"The {classes} of 1..{length:,}, a row each. None may hold x, y and x + y.{remark}"


def labs(sheet: Canvas) -> str:
    length = sheet.family.N
    if length > _MOST:
        raise NotDrawable
    signs = sheet.listed(1)
    sums = correlations(signs)
    strip, axes = sheet.stacked(3.2, 0.4, 2.6)
    shown = signs[:700]
    canvas.symbol_cells(strip, 1 + shown[None], 3)
    strip.set_yticks([])
    # A bar spans the least and the greatest correlation of the lags that it stands for.
    starts = np.arange(0, length - 1, -(-length // 700))
    low, high = (f.reduceat(sums, starts) for f in (np.minimum, np.maximum))
    width = min(4, max(0.5, 260 / length))
    axes.vlines(starts + 1, np.minimum(low, 0), np.maximum(high, 0), canvas.INK, linewidth=width)
    axes.axhline(0, color=canvas.GREY, linewidth=0.6)
    peak = int(np.abs(sums).max())
    lags = np.flatnonzero(np.abs(sums) == peak)[:40]
    axes.plot(lags + 1, sums[lags], "o", color=sheet.mark, ms=5)
    axes.set(xlabel="lag", ylabel="correlation")
    canvas.whole_ticks(axes)
    which = "The signs" if len(shown) == length else f"The first {len(shown)} signs"
    return (
        f"{which} (+1 is dark), and the correlation at each lag. The largest in size is {peak:,}."
    )
