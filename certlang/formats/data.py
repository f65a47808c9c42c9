"""From the content of a data file, or from a caller's list or array, to a claim."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from certlang.families.answers.structures import takes_dict
from certlang.formats import documents
from certlang.formats.files import Content, Part
from certlang.formats.layouts import layout_for
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows, ambiguous
from certlang.formats.target import Target
from certlang.problems.family import Claim
from certlang.runtime.budget import charge
from certlang.runtime.errors import Invalid, Malformed, Stop
from certlang.values.text import cut, in_series, show
from certlang.values.types import List, Value

CompactReader = Callable[[str, Mapping[str, Value], Callable[[], Any], set[str]], Claim | None]
"""Takes a problem's name and parameters, what gives a JSON object, and the keys of that object."""


class Choices(NamedTuple):
    """What the caller says about reading a file. `header` is about its first line."""

    snap: Fraction | None = None
    header: bool | None = None
    filename: str = ""


def read_content(
    content: Content,
    name: str | None,
    params: Mapping[str, Value],
    choices: Choices,
    compact: CompactReader,
) -> Claim | None:
    """The claim that a file makes for the problem `name(params)`; None if it is a certificate.

    Parameters that the data fix may be missing. `compact` reads the exam's compact JSON forms.
    """
    key = None
    if isinstance(content, Part):
        content, key = content
    text = ""
    titles: list[str] = []
    value: Value = content
    if isinstance(content, str):
        charge(3 * len(content), "reading the file")
        if key is None and documents.is_certificate(content, choices.filename, name is not None):
            return None
        text, titles = documents.without_preamble(content)
        if not text.strip():
            raise Malformed("empty-file", "the file holds no data")
        value = documents.json_value(text)
    if name is None:
        name, params = _stated_problem(value)
    target = Target(name, params)

    def read(reading: Reading) -> Claim:
        reading.notes += titles
        answer = _answer(value, text, key, reading, target, compact)
        return answer if isinstance(answer, Claim) else target.claim(answer, reading)

    try:
        return _with_or_without_header(read, target, choices)
    except Stop as stop:
        stop.problem = stop.problem or (str(target.problem) if target.problem else None)
        raise


def read_value(
    value: Value, name: str, params: Mapping[str, Value], snap: Fraction | None = None
) -> Claim:
    """The claim of a list or an array. Its layout is the family's own: nothing is re-based."""
    target = Target(name, params)
    reading = target.reading(snap)
    if isinstance(value, dict):
        value = _under_its_keys(value, reading, target)
    return target.claim(value if snap is None else _snapped(value, reading), reading)


def _with_or_without_header(
    read: Callable[[Reading], Claim], target: Target, choices: Choices
) -> Claim:
    """A first line 0,1,2 is data, or what pandas writes for columns with no names. Try both."""
    reading = target.reading(choices.snap, choices.filename, choices.header)
    try:
        as_data = read(reading)
        if reading.doubtful_line is None:
            return as_data
        _require_shape(as_data)
    except Malformed as fault:
        if reading.doubtful_line is None:
            raise
        try:
            return _require_shape(read(target.reading(choices.snap, choices.filename, True)))
        except Malformed:
            raise fault from None
    try:
        _require_shape(read(target.reading(choices.snap, choices.filename, True)))
    except Malformed:
        return as_data
    except Invalid:
        pass  # a reader refutes a graph that has a lone vertex
    raise ambiguous(
        f"line {reading.doubtful_line} may be data, or may number the columns, as pandas does",
        "say which, with --no-header or --header",
    )


def _require_shape(claim: Claim) -> Claim:
    with suppress(Invalid):  # it has the shape, and is wrong
        claim.problem.accept(claim.answer)
    return claim


def _stated_problem(value: Value) -> tuple[str, Mapping[str, Value]]:
    fields = value if isinstance(value, dict) else {}
    if isinstance(fields.get("family"), str) and isinstance(fields.get("params"), dict):
        return fields["family"], fields["params"]
    if isinstance(fields.get("problem"), str):
        from certlang.interpreter.program import read_problem

        return read_problem(fields["problem"])
    hint = "name it, as in --problem 'capset(d=8)', or just --problem capset"
    raise Malformed("no-problem", "a data file does not say which problem it answers", hint)


def _answer(
    value: Value,
    text: str,
    key: str | None,
    reading: Reading,
    target: Target,
    compact: CompactReader,
) -> Value:
    layout = layout_for(reading.answer)
    if value is None:
        answer = layout.from_text(text, key, reading)
        if answer is None and key is not None:
            raise _no_members()
        return layout.from_rows(documents.text_rows(text, reading)) if answer is None else answer
    path: list[str] = []
    if key is not None:
        path, value = [key], _member(value, key)
    while isinstance(value, dict):
        if "answer" not in value:
            claim = compact(target.name, reading.params, lambda: _as_python(text, path), set(value))
            answer = claim or _from_fields(value, reading, target)
            if answer is None:
                answer = layout.from_object(value, reading)
            if answer is not None:
                return answer
            if (rows := documents.rows_by_key(value, reading)) is not None:
                return layout.from_rows(rows)
        path.append(documents.answer_key(value, reading))
        value = value[path[-1]]
    if path and path != ["answer"]:
        reading.note(f"read the key {' / '.join(map(show, path))}")
    if isinstance(value, np.ndarray):
        if not value.ndim and layout.takes_list:
            raise Malformed("wrong-shape", "the array holds one number, and no list")
        return layout.from_rows(Rows(value, reading)) if value.ndim else value.item()
    if (answer := layout.from_json(value, reading)) is not None:
        return answer
    return layout.from_rows(documents.json_rows(value, text, path[-1] if path else "", reading))


def _from_fields(fields: dict[str, Value], reading: Reading, target: Target) -> Value | None:
    """A family file may say how to put its answer together from several keys."""
    if target.definition is None:
        return None
    from certlang.families.declared.fields import field_names, from_fields
    from certlang.formats.layouts.plain import exact

    names = field_names(target.definition)
    if not names or not fields.keys() >= set(names):
        return None
    reading.note(f"read the keys {in_series([show(name) for name in names])}")
    return from_fields(target.definition, {name: exact(fields[name], reading) for name in names})


def _under_its_keys(value: Value, reading: Reading, target: Target) -> Value:
    """The answer in a caller's dict, such as a search program returns."""
    while isinstance(value, dict) and not takes_dict(reading.answer):
        if (joined := _from_fields(value, reading, target)) is not None:
            return joined
        if not all(isinstance(key, str) for key in value):
            break
        value = value[documents.answer_key(value, reading)]
    return value


def _member(value: Value, key: str) -> Value:
    if not isinstance(value, dict):
        raise _no_members()
    if key not in value:
        hint = f"its keys are {cut(', '.join(map(show, list(value)[:20])), 300)}"
        raise Malformed("no-member", f"the JSON object has no key {show(key)}", hint)
    return value[key]


def _no_members() -> Malformed:
    return Malformed("no-member", "the file is no archive and no JSON object", "drop --member")


def _as_python(text: str, path: list[str]) -> Any:
    """The object under these keys, with numbers as Python reads them, which the exam does."""
    try:
        value = json.loads(text)
    except ValueError as error:
        raise Malformed("bad-json", f"bad JSON: {cut(str(error), 100)}") from None
    for key in path:
        value = value[key]
    return value


def _snapped(value: Value, reading: Reading) -> Value:
    charge(300, "snapping floats")
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind == "f":
        return reading.array(value, "row {}".format)
    if isinstance(value, np.ndarray) and value.dtype == object:
        return _snapped(value.tolist(), reading)
    if isinstance(value, (list, tuple, set, frozenset)):
        kind = List if isinstance(value, list) else tuple if isinstance(value, tuple) else frozenset
        return kind(_snapped(item, reading) for item in value)
    return reading.number(value) if isinstance(value, (float, np.floating)) else value
