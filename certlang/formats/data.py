"""From the content of a data file, or from a caller's list or array, to a claim."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from fractions import Fraction
from importlib import import_module
from typing import Any

import numpy as np

from certlang.families import BUILT_IN, make_problem, missing_parameters
from certlang.formats import documents
from certlang.formats.files import Content, Part
from certlang.formats.infer import infer_parameters
from certlang.formats.reading import Reading
from certlang.formats.rows import Rows
from certlang.problems.family import Claim, Family
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed, Stop
from certlang.values.text import cut, show
from certlang.values.types import List, Value

ExamAdapter = Callable[[Family, dict[str, Any]], Claim]

# Each is a function from `Rows` to an answer, in a module of `layouts`. That module may also
# have `read_whole`, `read_text` and `read_object`, for formats of its own; None means "not mine".
_LAYOUTS = {
    "capset": "words:words",
    "apfree_q": "words:words",
    "shannon": "words:words",
    "trifference": "words:words",
    "lineq": "integers:integers",
    "corners": "coordinates:grid_points",
    "heilbronn": "coordinates:plane_points",
    "heilbronn_shape": "coordinates:plane_points",
    "kissing": "vectors:vectors",
    "kissing_theta": "vectors:vectors",
    "schur": "colourings:colouring",
    "degdiam": "graphs:edges",
    "covering": "designs:blocks",
    "mols": "squares:squares",
    "matmul": "schemes:triples",
    "labs": "sequences:signs",
}
_COMPACT_KEYS = {
    "capset": {"product"},
    "apfree_q": {"product"},
    "shannon": {"product", "factors"},
    "trifference": {"linear", "linear_code", "rs_concat"},
    "lineq": {"digits"},
    "corners": {"diff_set"},
    "kissing": {"orbit", "quadratic_vectors"},
    "kissing_theta": {"orbit"},
    "degdiam": {"cayley"},
}


def read_content(
    content: Content,
    name: str | None,
    params: Mapping[str, Value],
    snap: Fraction | None,
    *,
    filename: str,
    exam: ExamAdapter,
) -> Claim | None:
    """The claim that a file makes for the problem `name(params)`; None if it is a certificate.

    Parameters that the data fix may be missing. `exam` reads the exam's compact JSON forms.
    """
    key = None
    if isinstance(content, Part):
        content, key = content
    text = ""
    value: Value = content
    if isinstance(content, str):
        charge(3 * len(content), "reading the file")
        if key is None and documents.is_certificate(content, filename, name is not None):
            return None
        text = documents.without_preamble(content)
        if not text.strip():
            raise Malformed("empty-file", "the file holds no data")
        value = documents.json_value(text)
    if name is None:
        name, params = _stated_problem(value)
    reading = Reading(name, dict(params), snap, filename)
    problem = _complete_problem(reading)
    try:
        answer = _answer(value, text, key, reading, exam)
        return answer if isinstance(answer, Claim) else _claim(answer, reading, problem)
    except Stop as stop:
        stop.problem = stop.problem or (str(problem) if problem else None)
        raise


def read_value(
    value: Value, name: str, params: Mapping[str, Value], snap: Fraction | None = None
) -> Claim:
    """The claim of a list or an array. Its layout is the family's own: nothing is re-based."""
    reading = Reading(name, dict(params), snap)
    problem = _complete_problem(reading)
    return _claim(value if snap is None else _snapped(value, reading), reading, problem)


def _complete_problem(reading: Reading) -> Family | None:
    """The problem, if the caller left nothing out. Then it stands as stated, options included."""
    if reading.family in BUILT_IN and missing_parameters(reading.family, reading.params):
        reading.is_open = True
        return None
    return make_problem(reading.family, reading.params)


def _claim(answer: Value, reading: Reading, problem: Family | None) -> Claim:
    if problem is None:
        infer_parameters(answer, reading)
        problem = make_problem(reading.family, reading.params)
    return Claim(problem, answer, notes=reading.account())


def _stated_problem(value: Value) -> tuple[str, Mapping[str, Value]]:
    fields = value if isinstance(value, dict) else {}
    if isinstance(fields.get("family"), str) and isinstance(fields.get("params"), dict):
        return fields["family"], fields["params"]
    if isinstance(fields.get("problem"), str):
        from certlang.interpreter.program import read_problem

        return read_problem(fields["problem"])
    hint = "name it, as in --problem 'capset(d=8)', or just --problem capset"
    raise Malformed("no-problem", "a data file does not say which problem it answers", hint)


def _answer(value: Value, text: str, key: str | None, reading: Reading, exam: ExamAdapter) -> Value:
    module_name, function = _LAYOUTS.get(reading.family, "plain:value").split(":")
    layout = import_module(f"certlang.formats.layouts.{module_name}")
    from_rows = getattr(layout, function)
    if key is None and hasattr(layout, "read_whole"):
        answer = layout.read_whole(text, reading)
        if answer is not None:
            return answer
    if value is None:
        answer = layout.read_text(text, key, reading) if hasattr(layout, "read_text") else None
        if answer is None and key is not None:
            raise _no_members()
        return from_rows(documents.text_rows(text, reading)) if answer is None else answer
    path: list[str] = []
    if key is not None:
        path, value = [key], _member(value, key)
    while isinstance(value, dict):
        if "answer" not in value:
            if _COMPACT_KEYS.get(reading.family, set()) & value.keys():
                return _compact(text, path, reading, exam)
            answer = layout.read_object(value, reading) if hasattr(layout, "read_object") else None
            if answer is not None:
                return answer
            if (rows := documents.rows_by_key(value, reading)) is not None:
                return from_rows(rows)
        path.append(documents.answer_key(value, reading.family))
        value = value[path[-1]]
    if path and path != ["answer"]:
        reading.note(f"read the key {' / '.join(map(show, path))}")
    if isinstance(value, np.ndarray):
        return from_rows(Rows(np.atleast_1d(value), reading))
    return from_rows(documents.json_rows(value, text, path[-1] if path else "", reading))


def _member(value: Value, key: str) -> Value:
    if not isinstance(value, dict):
        raise _no_members()
    if key not in value:
        hint = f"its keys are {cut(', '.join(map(show, list(value)[:20])), 300)}"
        raise Malformed("no-member", f"the JSON object has no key {show(key)}", hint)
    return value[key]


def _no_members() -> Malformed:
    return Malformed("no-member", "the file is no archive and no JSON object", "drop --member")


def _compact(text: str, path: list[str], reading: Reading, exam: ExamAdapter) -> Claim:
    problem = make_problem(reading.family, reading.params)
    try:
        value = json.loads(text)  # the exam reads numbers as Python does
    except ValueError as error:
        raise Malformed("bad-json", f"bad JSON: {cut(str(error), 100)}") from None
    for key in path:
        value = value[key]
    return exam(problem, value)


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
