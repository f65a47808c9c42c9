"""An explicit answer as a stream of arrays, refused at the start if it is past the budget."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from certlang.families.answers.structures import (
    Items,
    Label,
    Number,
    OneOf,
    Point,
    Record,
    Sign,
    Word,
)
from certlang.problems.answer_type import Type
from certlang.problems.family import Family
from certlang.runtime.budget import charge, current, hold, reserve
from certlang.runtime.errors import Undecided
from certlang.values.arrays import narrowed
from certlang.values.containers import listed
from certlang.values.form import Form
from certlang.values.text import counted
from certlang.values.types import Array, Value

WHAT = "writing out the answer"
_PART_ENTRIES = 1 << 19
_STEPS_PER_INTEGER = 25
_STEPS_PER_OBJECT = 1500


def parts(family: Family, form: Form, kept: bool = False) -> Iterator[Array]:
    """The items of the answer, in arrays of bounded size. `kept` says that all stay in memory.

    Items of unequal shape, such as blocks of several sizes, are lists in an array of objects.
    """
    budget = current()
    source = (_as_array(part, family) for part in family.listing(form) if len(part))
    head = list(islice(source, 1))
    before = budget.spent
    head += islice(source, 1)
    if len(head) == 2:
        # The first part also pays for setting up, so the second tells what the rest will cost.
        rest = max(form.size() - sum(map(len, head)), 0)
        steps = (budget.spent - before + _steps(head[1])) * rest // len(head[1])
        _admit(steps + steps // 4 + sum(map(_steps, head)), form)
        if kept:
            reserve(2 * head[1].nbytes * rest // len(head[1]), WHAT)
    elif head:
        _admit(_steps(head[0]), form)
    return _charged(chain(head, source), kept)


def _admit(steps: int, form: Form) -> None:
    budget = current()
    if steps > budget.left:
        refusal = budget.refusal(steps, f"writing out {counted(form.size(), 'item')}")
        hint = "raise --budget; or keep the certificate, which `check` proves without a list"
        raise Undecided(refusal.code, refusal.message, hint)


def _steps(part: Array) -> int:
    if part.dtype != object:
        digits = len(str(int(np.abs(part).max(initial=0))))
        return _STEPS_PER_INTEGER * part.size * (1 + digits // 3)
    return _STEPS_PER_OBJECT * sum(map(_entries, part.flat))


def _entries(item: Value) -> int:
    if isinstance(item, (list, tuple)):
        return sum(map(_entries, item))
    return 1 + (item.bit_length() // 32 if isinstance(item, int) else 0)


def _charged(source: Iterator[Array], kept: bool) -> Iterator[Array]:
    for part in source:
        rows = max(_PART_ENTRIES * len(part) // max(part.size, 1), 1)
        for start in range(0, len(part), rows):
            piece = part[start : start + rows]
            charge(_steps(piece), WHAT)
            if kept:
                hold(2 * piece.nbytes, WHAT)
            yield piece


def _as_array(part: Value, family: Family) -> Array:
    if not isinstance(part, np.ndarray):
        part = _from_lists(part)
    elif part.dtype != object:
        part = part.astype(np.int64, copy=False)
    return part.reshape(-1) if _has_cells(family) else part


def _from_lists(items: list[Value]) -> Array:
    """Nested lists as an array, with as many axes as their shapes agree on."""
    level, shape = list(items), [len(items)]
    while level and all(isinstance(item, (list, tuple, frozenset, np.ndarray)) for item in level):
        level = [listed(item) if isinstance(item, frozenset) else item for item in level]
        if len(lengths := set(map(len, level))) > 1:
            level = [item.tolist() if isinstance(item, np.ndarray) else item for item in level]
            break
        shape.append(lengths.pop())
        level = list(chain.from_iterable(level))
        charge(100 * len(level), WHAT)
    entries = np.fromiter(level, object, len(level))
    if any(isinstance(entry, np.generic) for entry in entries):
        entries[:] = [entry.item() if isinstance(entry, np.generic) else entry for entry in entries]
    return narrowed(entries).reshape(shape)


def joined(pieces: list[Array], family: Family) -> Array:
    """The parts as one array."""
    if not pieces:
        return np.empty((0, *_item_shape(family)), np.int64)
    if len({piece.shape[1:] for piece in pieces}) > 1:
        return _from_lists([item for piece in pieces for item in piece.tolist()])
    return np.concatenate(pieces)


def _has_cells(family: Family) -> bool:
    """Whether the items of the answer are single cells."""
    kind = family.answer_type.structure
    return isinstance(kind, Items) and isinstance(kind.item, (Number, Sign, Label, OneOf, Word))


def _item_shape(family: Family) -> tuple[int, ...]:
    width = row_width(family.answer_type)
    return () if width is None or _has_cells(family) else (min(width, 1 << 40),)


def row_width(kind: Type) -> int | None:
    """The number of cells of an item, if the items are flat and have one length."""
    match kind.structure:
        case Items(Number() | Sign() | Label() | OneOf() | Word()):
            return 1
        case Items(Point(length) | Items(Number() | Sign() | Label() | OneOf(), length)):
            return length
        case Items(Record(parts)) if all(isinstance(part, (Number, OneOf)) for part in parts):
            return len(parts)
    return None
