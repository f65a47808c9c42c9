"""The exam's trifferent codes: listed, linear, or concatenated with a Reed-Solomon code."""

from __future__ import annotations

from typing import Any

import numpy as np

from certlang.algebra.fields import field
from certlang.exam.shapes import Task, fields, form_key, need, strict_int
from certlang.expanders.codes.concatenate import Concatenation
from certlang.expanders.codes.reed_solomon import ReedSolomon
from certlang.expanders.codes.span import Span
from certlang.expanders.sets.product import Product
from certlang.families import make_problem
from certlang.values.form import Form
from certlang.values.points import Points

MOST_TRIFFERENT_WORDS = 6561
MOST_RANK = 12


def trifference(task: Task, answer: Any) -> Form:
    n, m = task["n"], task["m"]
    certified = task.allows("certified")
    task.limit(n, 1024 if certified else 128, "coordinates")
    need(not task.capped or 1 <= m <= n, "the exam needs 1 <= m <= n")
    if certified and isinstance(answer, dict) and answer.keys() == {"rs_concat"}:
        return _reed_solomon_concatenation(task, answer["rs_concat"])
    return _plain_code(task, answer)


def _plain_code(task: Task, answer: Any) -> Span | Points:
    n = task["n"]
    if not isinstance(answer, dict):
        return task.words(answer, 3, n, MOST_TRIFFERENT_WORDS)
    certificates = ("linear_code", "rs_concat") if task.allows("certified") else ()
    key = form_key(answer, "linear", *certificates, alone=True)
    need(key != "rs_concat", "the inner code may not be another `rs_concat`")
    if key == "linear":
        return _span(task.words(answer[key], 3, n, 8).array)
    task.limit(task["m"], 3, "coordinates of separation in a linear code")
    code = _span(task.word_rows(answer[key], 3, n, 16))
    task.limit(code.size(), 3**MOST_RANK, "words in a linear code")
    return code


def _span(rows: Any) -> Span:
    return Span(rows, field(3))


def _reed_solomon_concatenation(task: Task, spec: Any) -> Form:
    fields(spec, "`rs_concat`", {"inner", "inner_n", "inner_m", "field", "length", "dimension"})
    inner_n = strict_int(spec["inner_n"], "`inner_n`", 1, task["n"])
    inner_m = strict_int(spec["inner_m"], "`inner_m`", 1, inner_n)
    length = strict_int(spec["length"], "`length`", 1, task["n"] // inner_n)
    dimension = strict_int(spec["dimension"], "`dimension`", 1, length)
    modulus = task.items(spec["field"], "coefficients in `field`", 13)
    for coefficient in modulus:
        strict_int(coefficient, "a coefficient in `field`", 0, 2)
    need(len(modulus) > 1 and modulus[-1] == 1, "`field` must be monic, of degree 1 or more")
    symbols = field(3 ** (len(modulus) - 1), modulus if len(modulus) > 2 else None)
    need(length <= symbols.order, f"`length` is above the {symbols.order} elements of the field")

    inner_params = {"n": inner_n, "m": inner_m, "representation": "certified"}
    inner = _plain_code(Task(inner_params, task.capped), spec["inner"])
    need(inner.size() == symbols.order, f"the inner code must have exactly {symbols.order} words")
    if not isinstance(inner, Points) and len(inner.rows) > symbols.degree:
        inner = _span(inner.basis)
    if task.capped:  # the exam asks for these even of a code that is trifferent without them
        separation = inner_m * (length - 3 * dimension + 3)
        need(separation >= task["m"], "inner_m * (length - 3 * dimension + 3) is below m")
        task.lemmas.append(("the inner code", make_problem("trifference", inner_params), inner))

    outer = ReedSolomon(symbols, dimension, range(length))
    words = Concatenation(outer, inner)
    padding = task["n"] - inner_n * length
    zeros = Points(np.zeros((1, 1), np.int64))
    return Product(((words, 1), (zeros, padding))) if padding else words
