"""An explicit answer as JSON, text, CSV or .npy. Each reads back as it was."""

from __future__ import annotations

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from certlang.families.answers.matrices import NumberedGraph
from certlang.families.answers.objects import Blocks, Graph, Object, Scheme, Squares, Words
from certlang.formats.atomic import replacing
from certlang.formats.listing import WHAT, joined, parts, row_width
from certlang.problems.answer_type import Answer, Type
from certlang.problems.family import Family
from certlang.runtime.budget import reserve
from certlang.runtime.errors import Malformed
from certlang.values.form import Form
from certlang.values.text import jsonable, number_text, show
from certlang.values.types import Array, Value

_NPY_HEADER = 128


def as_array(family: Family, form: Form) -> Array:
    """The answer with an item on each index of the first axis: int64, or exact Python objects."""
    return joined(list(parts(family, form, kept=True)), family)


def write(family: Family, form: Form, to: str, path: Path | None) -> None:
    """Write to a file, which is replaced only once all is written, or to standard output."""
    if to == "npy":
        _write_npy(family, form, path)
    else:
        write_chunks(_chunks(family, form, to), path)


def write_chunks(chunks: Iterator[bytes], path: Path | None) -> None:
    first = next(chunks)  # whatever refuses the answer does so here
    with nullcontext(sys.stdout.buffer) if path is None else replacing(path) as stream:
        for chunk in chain([first], chunks):
            stream.write(chunk)
        stream.flush()


def _chunks(family: Family, form: Form, to: str) -> Iterator[bytes]:
    kind = family.answer_type
    if isinstance(form, Answer) and not isinstance(form.value, (list, tuple, frozenset)):
        yield _one_value(family, form.value, to)
        return
    if to != "json" and not isinstance(kind, Object) and row_width(kind) is None:
        raise _only_json(family)
    lead = b"[\n" if to == "json" else b""
    count = 0
    for count, part in enumerate(parts(family, form), 1):
        if count == 1 and _might_pass_for_generators(family, form, part):
            part = np.array(["".join(map(str, word)) for word in part.tolist()], object)
        if to == "json":
            yield lead + _json_items(part)
            lead = b",\n"
        elif to == "txt":
            yield _lines(part, " ", family)
        else:
            yield (_header(kind, _rows(part, family)) if count == 1 else b"") + _lines(
                part, ",", family
            )
    if not count:
        yield b"[]\n"  # an empty file would pass for a failed export
    elif to == "json":
        yield b"\n]\n"


def _one_value(family: Family, value: Value, to: str) -> bytes:
    if callable(value):
        raise Malformed("not-a-list", "the answer is a formula, so there is nothing to list")
    if to != "json" and isinstance(value, dict):
        raise _only_json(family)
    return (json.dumps(jsonable(value)) if to == "json" else _cell(value)).encode() + b"\n"


def _only_json(family: Family) -> Malformed:
    message = f"an answer to {family.name} can be written only as JSON"
    return Malformed("no-format", message, "use --to json")


def _header(kind: Type, rows: Array) -> bytes:
    """Names for the columns, so that a first row 0,1,2 cannot pass for their numbers."""
    width = row_width(kind) if isinstance(kind, Blocks) else len(_flat(rows[:1].tolist()))
    if isinstance(kind, Graph) and not isinstance(kind, NumberedGraph):
        return b"source,target\n"
    if width == 1:
        return b"word\n" if isinstance(rows.flat[0], str) else b"value\n"
    return ",".join(f"x{place + 1}" for place in range(width or 0)).encode() + b"\n"


def _might_pass_for_generators(family: Family, form: Form, part: Array) -> bool:
    kind = family.answer_type
    if not (isinstance(kind, Words) and kind.often_linear) or form.size() != len(part):
        return False
    from certlang.formats.layouts.words import may_generate

    return may_generate(part)


def _json_items(part: Array) -> bytes:
    if part.dtype != object and part.ndim <= 2 and part.size:
        ends = ("", "") if part.ndim == 1 else ("[", "]")
        return _integer_rows(part.reshape(len(part), -1), ends[0], ", ", ends[1] + ",\n")[:-2]
    items = part.tolist() if part.dtype != object else map(_json_item, part.tolist())
    return ",\n".join(map(json.dumps, items)).encode()


def _json_item(item: Value) -> Value:
    if isinstance(item, list):
        return list(map(_json_item, item))
    return _cell(item) if hasattr(item, "field") else jsonable(item)


def _lines(part: Array, separator: str, family: Family) -> bytes:
    rows = _rows(part, family)
    if rows.dtype != object and rows.size:
        return _integer_rows(rows, "", separator, "\n")
    lines = [separator.join(map(_cell, _flat(row))) for row in rows.tolist()]
    if not all(lines):
        raise Malformed("no-format", "an empty row cannot be written as a line", "use --to json")
    return "\n".join([*lines, ""]).encode()


def _rows(part: Array, family: Family) -> Array:
    """A row for each line: squares stand below each other, and U, V and W side by side."""
    if isinstance(family.answer_type, Squares):
        return part.reshape(-1, part.shape[-1])
    return part.reshape(len(part), part.size // len(part))


def _flat(item: Value) -> list[Value]:
    if isinstance(item, (list, tuple)):
        return [entry for part in item for entry in _flat(part)]
    return [item]


def _cell(entry: Value) -> str:
    if isinstance(entry, str):
        if not re.fullmatch(r"[^\W_]+|[-+0]+", entry):
            message = f"the label {show(entry)} cannot be written as a cell"
            raise Malformed("no-format", message, "use --to json")
        return entry
    if hasattr(entry, "field"):
        is_integer = entry.number < entry.field.characteristic
        return str(entry.number) if is_integer else f"F({entry.number})"
    return number_text(entry).replace(" ", "")


def _integer_rows(rows: Array, opening: str, separator: str, closing: str) -> bytes:
    """Lay each number out in a slot of one width, and then delete the unused bytes."""
    count, width = rows.shape
    is_negative = rows < 0
    sizes = np.abs(rows).astype(np.uint64)  # right for -2^63 too
    places, signs = len(str(sizes.max())), int(is_negative.any())
    gap = max(len(separator), len(closing))
    reserve(rows.size * (24 + 3 * (len(opening) + signs + places + gap)), WHAT)
    slots = np.zeros((count, width, len(opening) + signs + places + gap), np.uint8)
    slots[:, 0, : len(opening)] = list(opening.encode())
    if signs:
        slots[:, :, len(opening)] = is_negative * np.uint8(ord("-"))
    sizes = sizes.astype(np.min_scalar_type(sizes.max()))
    for place in range(places):
        is_used = sizes != 0 if place else True
        sizes, digits = np.divmod(sizes, 10)
        slots[:, :, -gap - 1 - place] = (digits + ord("0")) * is_used
    for index, byte in enumerate(separator.encode()):
        slots[:, :-1, index - gap] = byte
    for index, byte in enumerate(closing.encode()):
        slots[:, -1, index - gap] = byte
    return slots.tobytes().translate(None, b"\0")


def _write_npy(family: Family, form: Form, path: Path | None) -> None:
    if path is None and sys.stdout.isatty():
        raise Malformed("no-format", "an .npy file cannot be shown on a terminal", "add -o PATH")
    pieces = parts(family, form)
    # The header holds the number of rows, so the file is finished before a pipe gets any of it.
    with nullcontext(sys.stdout.buffer) if path is None else replacing(path) as stream:
        if path is not None and (path.is_file() or not path.exists()):
            _fill_npy(stream, pieces, family, form)
            return
        with tempfile.TemporaryFile() as draft:
            _fill_npy(draft, pieces, family, form)
            draft.seek(0)
            shutil.copyfileobj(draft, stream)
            stream.flush()


def _fill_npy(stream: IO[bytes], pieces: Iterator[Array], family: Family, form: Form) -> None:
    stream.write(bytes(_NPY_HEADER))
    count, shape = 0, None
    for piece in pieces:
        if piece.dtype == object or shape not in (None, piece.shape[1:]):
            count = 0
            break
        count, shape = count + len(piece), piece.shape[1:]
        stream.write(np.ascontiguousarray(piece, "<i8").data)
    stream.seek(0)
    if count and shape is not None:
        header = {"descr": "<i8", "fortran_order": False, "shape": (count, *shape)}
        np.lib.format.write_array_header_1_0(stream, header)
        if stream.tell() == _NPY_HEADER:
            return
        stream.seek(0)
    np.save(stream, _without_objects(as_array(family, form), family), allow_pickle=False)
    stream.truncate()


def _without_objects(array: Array, family: Family) -> Array:
    """Objects would be pickled. So exact numbers become text, which reads back exactly."""
    if array.dtype != object:
        return array
    if any(isinstance(entry, (list, tuple)) for entry in array.flat):
        rows = [_flat(item) for item in array.tolist()]
        if not isinstance(family.answer_type, Scheme):
            message = "the items differ in length, so they do not make an array"
            raise Malformed("no-format", message, "use --to json")
        array = np.array(rows, object)
    if set(map(type, array.flat)) == {int} and max(map(abs, array.flat)) < 1 << 63:
        return array.astype(np.int64)
    cells = list(map(_cell, array.flat))
    reserve(4 * len(cells) * max(map(len, cells)), WHAT)
    return np.array(cells).reshape(array.shape)
