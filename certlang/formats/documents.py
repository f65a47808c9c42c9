"""Which syntax a text has, and where in a JSON object the answer stands."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from pathlib import PurePath

from certlang.families.answers.matrices import NumberedGraph
from certlang.families.answers.objects import Colouring, PointSet, Signs
from certlang.families.answers.structures import Items, Record
from certlang.formats import nested
from certlang.formats.columns import axis_of, data_columns
from certlang.formats.listing import row_width
from certlang.formats.notations import as_json_object, counts_up, respelled, text_after, uncommented
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows, ambiguous, key_places
from certlang.formats.table import Table
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.values.text import counted, cut, in_series, show
from certlang.values.types import Value

_JSON_OBJECT = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_STATEMENT = re.compile(
    r"^[ \t]*(?:answer\b(?![,;:])|problem\s+\w+\s*\()|[\s;)\]}]answer[ =(\[{]", re.MULTILINE
)
_BINDING = re.compile(r"\s*(?:def |from |import |problem\b|[A-Za-z_][\w, ()]*=)")
_CODE = re.compile(r"\b(?:for|lambda|def|import|problem|expect)\b")
_ASSIGNMENT = re.compile(
    rf"\s*+(?:[A-Za-z_][\w.]*+\s*+:?=\s*+|return\s++)?(?=[\[{{(]|{nested.WRAPPER})"
)
_MATLAB = re.compile(r"\[([^\[\](){};]*+(?:;[^\[\](){};]*+)++)\][\s;]*+")
_FLAT_ROW = r"[ \t]*+(?:[\[{(][^\[\]{}()\n]*+[\]})])?[ \t,;]*+"
_FLAT_ROWS = re.compile(rf"(?:{_FLAT_ROW}\n)*+{_FLAT_ROW}")

_MARKDOWN_HEADER = re.compile(r"\w[ \t|]*+\n[ \t]*+\|[:| ]*+-[-:| ]*+$", re.MULTILINE)
_ROW_STEMS = ("p", "point", "v", "vector", "w", "word", "b", "block", "row", "e", "edge")
_ANSWER_KEYS = ("answer", "solution", "construction")
_VAGUE_KEYS = ("data", "result")
_REMARK_KEYS = ("authors", "tags", "notes", "references", "columns", "shape")
_TITLES = re.compile(
    r"(?:(?:[ \t]*+[A-Za-z]{2}[^\n\[{=]*+|[ \t]*+)\n){1,20}+"
    r"(?=[ \t]*+(?:[A-Za-z_]\w*+[ \t]*+:?=\s*+[\[{(]|[\[{(]\s*+[\[{(\"]))"
)


def is_certificate(text: str, filename: str, has_problem: bool) -> bool:
    """Whether the text is for the language. A faulty certificate is best diagnosed there."""
    suffix = PurePath(filename).suffix.lower()
    if suffix == ".cert":
        return True
    if suffix in (".csv", ".tsv", ".json"):
        return False
    head = uncommented(text[:100_000])
    if not re.match(r"\s*[^\W\d]", head):
        return False
    if ("answer" in text or "problem" in head) and _STATEMENT.search(uncommented(text)):
        return True
    return bool(_BINDING.match(head) and (not has_problem or _CODE.search(head)))


def json_value(text: str) -> Value | None:
    """The text as JSON, if it is a list or an object of JSON, or an object in other syntax."""
    if translated := as_json_object(respelled(uncommented(text)) if _is_named(text) else ""):
        with suppress(json.JSONDecodeError):
            return nested.load_json(translated)
    if not re.match(r"\s*[\[{]", text):
        return None
    try:
        return nested.load_json(text)
    except json.JSONDecodeError as error:
        bare = re.sub(r"(?m)^[ \t]*(?:#|//|```).*", "", text)
        if bare != text and bare.strip():
            return json_value(bare)
        if not _JSON_OBJECT.match(text):
            return None
        if error.msg == "Extra data":  # JSON Lines
            with suppress(json.JSONDecodeError):
                return nested.load_json("[" + re.sub(r"\}(?=\s++\{)", "},", text) + "]")
        message = f"line {error.lineno}, column {error.colno}: bad JSON: {error.msg.lower()}"
        raise Malformed("bad-json", message) from None


def _is_named(text: str) -> bool:
    return bool(re.match(r"\s*+(?:[A-Za-z_]\w*+[ \t]*+:?=|\{\s*+[0-9'])", text))


def without_preamble(text: str) -> tuple[str, list[str]]:
    """The text with what stands above its data blanked, and a note for each title among that."""
    preamble = re.match(r"(?:[ \t]*+(?:(?:#(?![A-Z/0]+[!?]|N/A)|//|```).*)?\n)*+", text)
    assert preamble is not None
    text = text_after(preamble)
    titles = _TITLES.match(text, preamble[0].count("\n"))
    if titles is None:
        return text, []
    lines = enumerate(text[: titles.end()].split("\n"), 1)
    notes = [f"line {i} was taken as a title: {show(x.strip(), 60)}" for i, x in lines if x.strip()]
    return "\n" * text.count("\n", 0, titles.end()) + text[titles.end() :], notes


def text_rows(text: str, reading: Reading) -> Rows:
    """The rows of a text that is not JSON."""
    if "|" in text and reading.header is None and _MARKDOWN_HEADER.search(text):
        reading.header = True
    text = respelled(uncommented(text))
    if "(*" in text:  # a comment of Mathematica
        text = re.sub(r"(?s)\(\*.*?(?:\*\)|\Z)", lambda found: "\n" * found[0].count("\n"), text)
    opening = _ASSIGNMENT.match(text)
    if opening and (matrix := _MATLAB.fullmatch(text, opening.end())):
        lines = re.sub(r";[ \t]*+\n?", "\n", matrix[1])
        return Table("\n" * opening[0].count("\n") + lines, reading)
    is_formula = opening and re.match(r"\([^,\n]*?\) ?[*/^]", text[opening.end() :])
    is_one_list = "\n" not in text.strip() and ("'" in text or '"' in text)  # of words
    is_labelled = opening and "=" in opening[0] and text.count("=") > 1 and "dtype" not in text
    if (
        opening is None
        or is_formula
        or is_labelled
        or (not is_one_list and _FLAT_ROWS.fullmatch(text))
    ):
        return Table(text, reading).with_doubt_noted()
    items, where = nested.load_lists(text, opening.end())
    rows = Rows(items, reading, where)
    rows.is_bare = "'" not in text and '"' not in text
    return rows


def json_rows(value: Value, text: str, key: str, reading: Reading) -> Rows:
    """The rows of a JSON value that stood under `key`."""
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, list):
        raise Malformed("wrong-type", f"expected a list under {show(key)}, not {show(value)}")
    rows = Rows(value, reading, nested.json_places(text, key))
    rows.key = key
    if value and all(type(item) is dict for item in value):
        _records_as_rows(rows)
    return rows


def _records_as_rows(rows: Rows) -> None:
    records = rows.cells()
    if "answer" in records[0]:
        message = f"the file holds a list of {counted(len(records), 'answer')}, and not one answer"
        raise ambiguous(message, "put one in a file, or give the list to `certlang grade`")
    for index, record in enumerate(records):
        if record.keys() != records[0].keys():
            message = f"{rows.where(index)} has other keys than {rows.where(0)}"
            raise Malformed("ragged-row", message)
    names = _data_keys({key: [each[key] for each in records] for key in records[0]}, rows.reading)
    rows.items = [[record[name] for name in names] for record in records]
    if len(names) == 1:
        rows.items = [row[0] for row in rows.items]
    rows.reading.note(f"read the keys {cut(', '.join(names))} of each entry")


def _data_keys(columns: dict[str, list[Value]], reading: Reading) -> list[str]:
    charge(300 * sum(map(len, columns.values())), "reading the columns")
    are_pairs = row_width(reading.answer) == 2 and "z" not in columns
    for pair in (("x", "y"), ("source", "target"), ("from", "to"), ("u", "v")) if are_pairs else ():
        if columns.keys() >= set(pair):
            return list(pair)
    keys = [key for key, cells in columns.items() if cells and type(cells[0]) is list]
    keys = keys or list(columns)
    if set(keys) == set("uvw"):
        return list("uvw")
    names = [key.strip().lower() for key in keys]
    places = data_columns(names, lambda place: list(map(str, columns[keys[place]])), reading)
    return [keys[place] for place in places]


def rows_by_key(fields: dict[str, Value], reading: Reading) -> Rows | None:
    """An object of numbered entries, such as P1, P2, P3; or of columns, such as x and y."""
    axes = {key: value for key, value in fields.items() if axis_of(key) and type(value) is list}
    if {"x", "y"} <= set(map(axis_of, axes)):
        return _from_columns({key: axes[key] for key in _data_keys(axes, reading)}, reading)
    keys = list(fields)
    stems = [key.rstrip("0123456789") for key in keys]
    if len(keys) < 2 or len(set(stems)) > 1 or not counts_up([k[len(stems[0]) :] for k in keys]):
        return None
    if _are_columns(fields, stems[0].lower().rstrip(" _"), reading):
        return _from_columns(fields, reading)
    reading.note(f"read the entries {show(keys[0])} to {show(keys[-1])} as a list")
    return Rows(list(fields.values()), reading, key_places(fields))


def _from_columns(columns: dict[str, list[Value]], reading: Reading) -> Rows:
    names = cut(in_series(list(columns)), 200)
    if len(set(map(len, columns.values()))) > 1:
        raise Malformed("ragged-row", f"the lists {names} have different lengths")
    reading.note(f"read the lists {names} as columns")
    return Rows(list(map(list, zip(*columns.values(), strict=True))), reading)


def _are_columns(fields: dict[str, Value], stem: str, reading: Reading) -> bool:
    """Numbered lists of one length are rows, or else the columns of a data frame."""
    lists, size = list(fields.values()), row_width(reading.answer)
    if size in (None, 1) or any(type(each) is not list for each in lists):
        return False
    if len(lengths := set(map(len, lists))) > 1 or list in map(type, lists[0]):
        return False
    width, length = reading.given(size), lengths.pop()
    if width is not None and length != len(lists):
        return width == len(lists)
    if stem in (*_ROW_STEMS, "col", "column"):
        return stem not in _ROW_STEMS
    raise ambiguous(
        f"the {len(lists)} numbered lists may be rows, or the columns of a table",
        "give the length of a row in the problem, or write a list of rows",
    )


def answer_key(fields: dict[str, Value], reading: Reading) -> str:
    """The key under which an object with metadata holds its answer."""
    by_name = {key.strip().lower(): key for key in fields}
    usual = getattr(reading.answer, "keys", PointSet.keys)
    for known in (_ANSWER_KEYS, usual, _VAGUE_KEYS):
        found = [by_name[name] for name in known if name in by_name]
        found = [key for key in found if _may_be_answer(fields[key], reading)]
        if found:
            break
    else:
        found = [key for key, value in fields.items() if _is_list(value) and len(value)]
        found = [key for key in found if key.lower() not in _REMARK_KEYS]
        found = found or [key for key, value in fields.items() if isinstance(value, dict)]
    if len(found) == 1:
        return found[0]
    keys = cut(", ".join(map(show, (found or list(fields))[:20])), 300)
    if not found:
        message = f"the JSON object holds no list: its keys are {keys or 'none'}"
        raise Malformed("no-answer", message, 'put the list under the key "answer"')
    raise ambiguous(
        f"the JSON object is in no known format: the answer could be any of {keys}",
        "choose a key with --member KEY, or state a compact format as a certificate",
    )


def _is_list(value: Value) -> bool:
    return isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) > 0


def _may_be_answer(value: Value, reading: Reading) -> bool:
    """Beside a list, a string or a number is a remark, unless the answer can be one."""
    if (
        _is_list(value)
        or isinstance(value, dict)
        or not isinstance(reading.answer.structure, (Items, Record))
    ):
        return value is not None
    return isinstance(value, str) and isinstance(reading.answer, (Colouring, Signs, NumberedGraph))
