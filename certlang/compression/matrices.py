"""Matrices of signs that are circulant or Kronecker products, and permutations with a formula."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from certlang.algebra.primes import is_prime
from certlang.compression import literals
from certlang.compression.code import Code
from certlang.compression.rows import work
from certlang.compression.search import Search, ranked
from certlang.compression.sequences import sign_list
from certlang.values.types import Array


def sign_matrix(search: Search, signs: Array) -> list[Code]:
    if not signs.size:
        return [literals.tuples(signs)]
    width = signs.shape[1]
    work(signs.size, 10)
    padded = np.pad(signs < 0, ((0, 0), (-width % 8, 0)))
    rows = ", ".join("0x" + row.tobytes().hex() for row in np.packbits(padded, axis=1))
    plain = Code(f"[[1 - 2 * b for b in digits(x, 2, {width})] for x in [{rows}]]")
    return [plain, *search.offers([_circulant(search, signs), _kronecker(search, signs)])]


def _circulant(search: Search, signs: Array) -> Iterator[Code]:
    """Each row is the one above it turned by one place, perhaps inside a border as in Paley's."""
    for border in (0, 1):
        core = signs[border:, border:]
        order = len(core)
        if order < 2 or core.shape[1] != order:
            return
        work(core.size, 10)
        for turn, shift in ((1, "-"), (-1, "")):
            if not np.array_equal(core[1:], np.roll(core[:-1], turn, axis=1)):
                continue
            first = sign_list(search, core[0]).named("row")
            turned = Code("*", first, f"[{shift}i:], *", first, f"[:{shift}i]")
            if not border:
                yield Code("[[", turned, f"] for i in range({order})]", note="a circulant")
                continue
            top, left = sign_list(search, signs[0]), sign_list(search, signs[1:, 0])
            rest = Code("[[x, ", turned, "] for i, x in enumerate(", left, ")]")
            yield Code("[", top, ", *", rest, "]", note="a bordered circulant")


def _kronecker(search: Search, signs: Array) -> Iterator[Code]:
    height, width = signs.shape
    for order in (k for k in range(2, min(height, width)) if height % k == width % k == 0):
        work(signs.size, 5)
        inner = signs[: height // order, : width // order] * signs[0, 0]
        outer = signs[:: height // order, :: width // order]
        if np.array_equal(np.kron(outer, inner), signs):
            left, right = (ranked(sign_matrix(search, each))[0].named() for each in (outer, inner))
            rows = Code("[[x * y for x in u for y in v] for u in ", left, " for v in ", right, "]")
            yield Code(rows, note="a Kronecker product")
            return


def permutation(search: Search, images: Array) -> list[Code]:
    return [literals.sequence(images), *search.offers([_powers(images), _steps(images)])]


def _powers(images: Array) -> Iterator[Code]:
    """Welch's powers of a primitive root, perhaps with corners cut off."""
    for cut in (1, 2, 3):
        prime, values = len(images) + cut, images + cut
        if len(images) > 1 and is_prime(prime):
            work(len(images), 10)
            first = int(values[0])
            root = int(values[1]) * pow(first, -1, prime) % prime
            if np.array_equal(values[1:], values[:-1] * root % prime):
                entry = f"{first} * pow({root}, i, {prime}) % {prime} - {cut}"
                yield Code(f"[{entry} for i in range({len(images)})]", note="powers")


def _steps(images: Array) -> Iterator[Code]:
    count = len(images)
    work(count, 10)
    if count > 1 and len(steps := np.unique(np.diff(images) % count)) == 1:
        yield Code(f"[({images[0]} + {steps[0]} * i) % {count} for i in range({count})]")
