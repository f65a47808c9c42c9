"""Colourings of 1..N: templates, mirrors and periods."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.compression import literals
from certlang.compression.code import Code, call
from certlang.compression.rows import work
from certlang.compression.search import Search, ranked
from certlang.compression.sequences import Writer, mirrors, periods
from certlang.values.types import Array

_WIDEST_TEMPLATE = 400


def colouring(search: Search, colours: Array) -> list[Code]:
    def write(part: Array) -> Code:
        return ranked(colouring(search, part))[0]

    plain = literals.sequence(colours)
    if len(colours) < 20 or colours.dtype == object:
        return [plain]
    ideas = [_templates(colours, write), mirrors(colours, write), periods(colours, write)]
    return [plain, *search.offers(ideas)]


def _templates(colours: Array, write: Writer) -> Iterator[Code]:
    """Past a head, each residue has a colour of its own or runs through one shorter colouring."""
    count, found = len(colours), 0
    for width in range(2, min(count // 4, _WIDEST_TEMPLATE) + 1):
        work(min(count, 12 * width))
        early = colours[width : min(count // width, 12) * width].reshape(-1, width)
        if not (early == early[0]).all(axis=0).any():
            continue
        code = _template(colours, width, write)
        if code is not None:
            yield code
            found += 1
            if found == 2:
                return


def _template(colours: Array, width: int, write: Writer) -> Code | None:
    count = len(colours)
    work(count + 2000 * width, 10)
    tracks = [colours[start::width] for start in range(width)]  # those of x = start + 1 on
    steady = {start: int(t[-1]) for start, t in enumerate(tracks) if (t[1:] == t[-1]).all()}
    new = sorted(set(steady.values()))
    is_shared = any(t[-1] in new for start, t in enumerate(tracks) if start not in steady)
    if not 0 < len(steady) < width or is_shared:
        return None
    firsts = [s + width * int(tracks[s][0] in new) for s in range(width) if s not in steady]
    offsets = sorted(first + 1 - width for first in firsts)
    base = colours[offsets[0] + width - 1 :: width]
    late = [
        s
        for s in range(width)
        if s + width in firsts or steady.get(s, tracks[s][0]) != tracks[s][0]
    ]
    head = colours[: max(late, default=-1) + 1].tolist()
    if count != width * (len(base) + 1) + offsets[0] - 1 or not set(head) <= set(new):
        return None
    if any((colours[first::width] != base[: len(colours[first::width])]).any() for first in firsts):
        return None
    classes = [sorted((s + 1) % width for s in steady if steady[s] == colour) for colour in new]
    old = np.unique(base).tolist()
    keeps_labels = new == list(range(old[-1] + 1, old[-1] + 1 + len(new)))
    arguments = [f"offsets={offsets}", f"classes={classes}"]
    arguments += [f"head={[new.index(colour) for colour in head]}"] * bool(head)
    inner = write(base if keeps_labels else np.searchsorted(old, base)).named("colours")
    code = call("template", inner, str(width), *arguments, note="a template")
    if keeps_labels:
        return code
    return Code("[", literals.numbers(old + new), "[c] for c in ", code, "]")
