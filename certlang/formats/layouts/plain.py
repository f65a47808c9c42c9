"""Answers to families that are declared in files: the data as they stand."""

from __future__ import annotations

import decimal
import re

from certlang.families import declared
from certlang.families.answers.matrices import NumberedGraph, SignMatrix
from certlang.families.declared.family import Written
from certlang.families.declared.types import Formula, Items, Number, Table, Word
from certlang.formats.nested import load_json
from certlang.formats.reading import Decimal, Reading
from certlang.formats.rows import Rows
from certlang.runtime.budget import charge, hold
from certlang.values.types import Dict, List, Value

_PLAIN_DECIMAL = re.compile(r"-?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,9})?")


def read_whole(text: str, reading: Reading) -> Value | None:
    """What rows of numbers cannot hold: one number, words, a formula, or any JSON answer."""
    problem = declared.find(reading.family, reading.params)
    if problem is None or reading.snap is not None or not text:
        return None
    charge(100 * len(text), "reading the answer")
    hold(16 * len(text), "reading the answer")
    kind, bare = problem.answer_type, text.strip()
    if isinstance(kind, NumberedGraph):
        kind = kind.word
    elif isinstance(kind, SignMatrix) and not re.search("[0-9]", bare):
        kind = Items(Word("+-"))
    if isinstance(kind, Word) and bare[0] not in '"[{':
        return "".join(bare.split())
    is_table = bare[0] not in '"[{#'
    rows = [line.replace(",", " ").split() for line in bare.splitlines() if line.strip()]
    is_rounded = problem.definition.precision and isinstance(kind, Items)
    if is_rounded and all(_PLAIN_DECIMAL.fullmatch(cell) for row in rows for cell in row):
        return _flattened([[_rounded(cell) for cell in row] for row in rows])
    if is_table and isinstance(kind, Items) and isinstance(kind.item, Word):
        is_grid = all(len(cell) == 1 for row in rows for cell in row) and kind.item.length != 1
        return ["".join(row) for row in rows] if is_grid else [w for row in rows for w in row]
    try:
        answer = load_json(bare, _rounded)
    except ValueError:
        is_one_value = isinstance(kind, (Number, Formula)) and bare[0] not in "[{#"
        return Written(bare) if is_one_value else None
    if isinstance(answer, dict):
        answer = answer.get("answer", answer if isinstance(kind, Table) else None)
    return None if answer is None else Written(answer)


def _rounded(digits: str) -> Value:
    """A family that states a precision tells decimals from fractions."""
    return decimal.Decimal(digits) if _PLAIN_DECIMAL.fullmatch(digits) else digits


def value(rows: Rows) -> Value:
    if not rows.is_text:
        return _exact(rows.cells(), rows.reading)
    return _exact(_flattened(rows.ragged()), rows.reading)


def _flattened(lines: list[Value]) -> list[Value]:
    """One row, or one column, is a flat list."""
    is_flat = len(lines) == 1 or all(len(line) == 1 for line in lines)
    return [number for line in lines for number in line] if is_flat else lines


def _exact(item: Value, reading: Reading) -> Value:
    charge(300, "reading the answer")
    if isinstance(item, list):
        return List(_exact(part, reading) for part in item)
    if isinstance(item, dict):
        return Dict({key: _exact(part, reading) for key, part in item.items()})
    return reading.number(item) if isinstance(item, (Decimal, float)) else item
