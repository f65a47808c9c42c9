"""A condition on every three words of a code, tested 64 third words at a time."""

from __future__ import annotations

from itertools import permutations

import numpy as np

from certlang.interpreter.builtins.arguments import charge_result
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.containers import listed
from certlang.values.points import point_rows
from certlang.values.types import Array, List, Value

_WHAT = "testing triples of words"
_MOST_SYMBOLS = 36
_TABLE_ROWS = 256


def unseparated_triple(code: Value, patterns: Value) -> List | None:
    """unseparated_triple(code, patterns)

    The first three words of the code that in no place show one of the patterns, or None. A pattern
    is three symbols, in any order. The symbols are 0 to 35.

    Example: unseparated_triple(["00", "11", "22", "01"], ["012"])  #=> ["00", "11", "01"]
    """
    members = listed(code)
    words, wanted = _symbols(members), _symbols(listed(patterns))
    if len(wanted) and wanted.shape[1] != 3:
        raise Malformed("wrong-length", "a pattern of `unseparated_triple` has three symbols")
    if len(words) < 3:
        return None
    order = int(max(words.max(initial=0), wanted.max(initial=0))) + 1
    charge(1000 * len(wanted) + order**3, _WHAT)
    is_unwanted = np.ones((order,) * 3, bool)
    for places in permutations(range(3)) if len(wanted) else ():
        is_unwanted[tuple(wanted[:, places].T)] = False
    found = _first_triple(words, is_unwanted)
    return None if found is None else List(members[i] for i in found)


def _symbols(words: Value) -> Array:
    rows, _ = point_rows(words)
    if rows.size and (rows.dtype == object or rows.min() < 0 or rows.max() >= _MOST_SYMBOLS):
        raise Malformed("domain", "`unseparated_triple` takes words over the symbols 0 to 35")
    return rows.astype(np.intp)


def _first_triple(words: Array, is_unwanted: Array) -> tuple[int, int, int] | None:
    (count, length), order = words.shape, len(is_unwanted)
    limbs = -(-count // 64)
    size = order**2 * length * count
    charge_result(10 * size, 2 * size + 8 * limbs * (3 * count + 2 * _TABLE_ROWS), _WHAT)
    # unwanted[a, b, c] is the set of third words that show no pattern beside a and b in place c.
    unwanted = _bit_sets(is_unwanted[:, :, words.T], limbs)
    step = max(1, int(np.log(min(_TABLE_ROWS, count)) / np.log(max(order, 2))))
    runs = [range(start, min(start + step, length)) for start in range(0, length, step)]
    keys = [words[:, run] @ order ** np.arange(len(run))[::-1] for run in runs]
    charge(count * (3000 + count), _WHAT)
    after = np.array([_bit_sets(np.arange(count) > j, limbs) for j in range(count)])
    for i in range(count - 2):
        skipped = i // 64
        cells = (count - i + 2 * order**step) * (limbs - skipped)
        charge(5000 * length + (len(runs) + 2) * (5000 + cells), _WHAT)
        thirds = after[i + 1 :, skipped:].copy()
        for run, key in zip(runs, keys, strict=True):
            # A row for each way in which the second word may fill this run of places.
            table, *others = (unwanted[words[i, c], :, c, skipped:] for c in run)
            for other in others:
                table = (table[:, None] & other).reshape(-1, limbs - skipped)
            thirds &= table.take(key[i + 1 :], axis=0)
        if thirds.any():
            row = int(thirds.any(axis=1).argmax())
            bits = np.unpackbits(thirds[row].view(np.uint8), bitorder="little")
            return i, i + 1 + row, 64 * skipped + int(bits.argmax())
    return None


def _bit_sets(flags: Array, limbs: int) -> Array:
    """The last axis as bits, in so many words of 64."""
    packed = np.zeros((*flags.shape[:-1], 8 * limbs), np.uint8)
    packed[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view(np.uint64)
