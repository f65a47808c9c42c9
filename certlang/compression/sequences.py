"""Sequences: mirrors and periods; and for signs, skew symmetry, registers and characters."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from certlang.algebra.primes import is_prime
from certlang.compression import literals
from certlang.compression.code import LOOSE, Code, call, shortest
from certlang.compression.rows import work
from certlang.compression.search import Search, ranked
from certlang.values.types import Array

Writer = Callable[[Array], Code]
_MOST_PRIMES = 60


def _patched(code: Code, made: Array, values: Array) -> Code:
    wrong = np.flatnonzero(made != values)
    if not len(wrong):
        return code
    pairs = ", ".join(f"{index}: {values[index]}" for index in wrong)
    changed = Code("{" + pairs + "}", name="changed")
    return Code("[", changed, ".get(i, x) for i, x in enumerate(", code, ")]", note="exceptions")


def _is_close(made: Array, values: Array) -> bool:
    work(len(values))
    return bool(40 * np.count_nonzero(made != values) <= len(values))


def mirrors(values: Array, write: Writer) -> Iterator[Code]:
    count = len(values)
    half = values[: (count + 1) // 2]
    made = np.concatenate([half, half[: count // 2][::-1]])
    if count > 3 and _is_close(made, values):
        name, back = write(half).named("half"), "[-2::-1]" if count % 2 else "[::-1]"
        yield _patched(Code("[*", name, ", *", name, back, "]", note="a mirror"), made, values)


def periods(values: Array, write: Writer) -> Iterator[Code]:
    count = len(values)
    work(count * count.bit_length(), 20)
    spectrum = np.fft.rfft(np.cos(values * 2.4) - np.cos(values * 2.4).mean(), 2 * count)
    likeness = np.fft.irfft(np.abs(spectrum) ** 2)[1 : count // 2 + 1]
    for period in (np.argsort(-likeness.round(6), kind="stable")[:3] + 1).tolist():
        made = np.resize(values[:period], count)
        if _is_close(made, values):
            repeated = Code("(list(", write(values[:period]), f") * {-(-count // period)})")
            yield _patched(Code(repeated, f"[:{count}]", note="a period"), made, values)


def sign_sequence(search: Search, signs: Array) -> list[Code]:
    """A sequence of bits is an answer too, where 1 stands for -1, unless it has only ones."""
    if (signs == signs[0]).all():
        return [Code(f"[{signs[0]}] * {len(signs)}", level=LOOSE)]
    return [*bit_sequence(search, (signs < 0).astype(np.int64)), *search.offers([_legendre(signs)])]


def sign_list(search: Search, signs: Array) -> Code:
    """The shortest expression for a list that holds the signs themselves."""
    if (signs == signs[0]).all():
        return Code(f"([{signs[0]}] * {len(signs)})")
    bits = ranked(bit_sequence(search, (signs < 0).astype(np.int64)))[0]
    options = [Code("[1 - 2 * b for b in ", bits, "]"), literals.sequence(signs)]
    return shortest([*options, *search.offers([_legendre(signs)])])


def bit_sequence(search: Search, bits: Array) -> list[Code]:
    ideas = [_skew(bits), mirrors(bits, literals.bits), periods(bits, literals.bits)]
    return [literals.bits(bits), *search.offers([*ideas, _register(bits)])]


def number_sequence(search: Search, values: Array) -> list[Code]:
    write = literals.sequence
    if values.dtype == object or np.abs(values).max() >= 1 << 40:
        return [write(values)]
    return [write(values), *search.offers([mirrors(values, write), periods(values, write)])]


def _skew(bits: Array) -> Iterator[Code]:
    """Golay's skew symmetry, perhaps with a few signs cut from one end."""
    count = len(bits)
    for centre in range(max(count // 2 - 4, 1), min(count // 2 + 4, count - 1)):
        reach = min(centre, count - 1 - centre)
        steps = np.arange(1, reach + 1)
        work(count)
        if (bits[centre + steps] != bits[centre - steps] ^ (steps & 1)).any():
            continue
        arm = max(centre, count - 1 - centre)
        steps = np.arange(arm, -1, -1)
        half = bits[centre - steps] if arm == centre else bits[centre + steps] ^ (steps & 1)
        code = call("skew_symmetric", literals.bits(half))
        cut = "" if 2 * arm + 1 == count else f"[:{count}]" if arm == centre else f"[-{count}:]"
        yield Code(code, cut, note="skew symmetry")


def _register(bits: Array) -> Iterator[Code]:
    """The shortest linear feedback shift register, by Berlekamp and Massey, on the first bits."""
    for flip in (0, 1):
        word = (bits ^ flip).tolist()
        work(len(word), 150)
        taps, spare, length, recent = 1, 1, 0, 0
        for index, bit in enumerate(word[:256]):
            recent, spare = recent << 1 | bit, spare << 1
            if (taps & recent).bit_count() % 2:
                if 2 * length <= index:
                    taps, spare, length = taps ^ spare, taps, index + 1 - length
                else:
                    taps ^= spare
        lags = [lag for lag in range(1, length + 1) if taps >> lag & 1]
        if not lags or length > 60 or 2 * length + 8 > len(word):
            continue
        shifted = sum((bits ^ flip)[length - lag : len(bits) - lag] for lag in lags)
        if np.array_equal(shifted % 2, (bits ^ flip)[length:]):
            start = tuple(word[:length])
            feedback = " + ".join(f"s[{length - lag}]" for lag in lags)
            step = Code(f"lambda s, i: (*s[1:], ({feedback}) % 2)", name="step")
            states = call("accumulate", f"1..{len(word) - 1}", step, f"initial={start}")
            yield Code(f"[{'1 - ' * flip}s[0] for s in ", states, "]", note="a shift register")


def _legendre(signs: Array) -> Iterator[Code]:
    """Rotated Legendre symbols, perhaps times a pattern of period 2 or 4."""
    count = len(signs)
    near = [
        p
        for centre in (count, count // 2)
        for p in range(max(centre * 3 // 4, 7), centre * 9 // 8 + 3)
    ]
    work(len(near), 200)
    near.sort(key=lambda p: min(abs(p - count), abs(2 * p - count)))
    patterns = [[1], [1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]
    for prime in islice(filter(is_prime, near), min(_MOST_PRIMES, 2 + 10**6 // count)):
        work(count * count.bit_length(), 60)
        symbols = np.full(prime, -1)
        symbols[np.arange(prime) ** 2 % prime] = 1
        for pattern in patterns:
            plain = signs * np.resize(pattern, count)
            folded = np.bincount(np.arange(count) % prime, plain, prime)
            matches = np.fft.irfft(np.fft.rfft(symbols) * np.fft.rfft(folded).conj(), prime)
            shift = int(np.abs(matches).argmax())
            if abs(matches[shift]) < 0.9 * count:
                continue
            # The prelude's pattern runs with the shifted index.
            factors = np.roll(pattern, shift) * (1 if matches[shift] > 0 else -1)
            places = np.arange(count) + shift
            made = symbols[places % prime] * factors[places % len(factors)]
            extra = [f"pattern={factors.tolist()}"] * (factors.tolist() != [1])
            code = call("legendre", f"{prime}, {count}, {shift}", *extra, note="Legendre symbols")
            yield _patched(code, made, signs)
            return
