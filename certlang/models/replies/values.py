"""An answer that was found in a reply, as a claim."""

from __future__ import annotations

import json
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from certlang.exam.verify import compact_claim, unwrapped
from certlang.families import BUILT_IN, make_problem
from certlang.families.answers import objects
from certlang.formats.nested import load_json
from certlang.models.replies.locate import ANSWER_KEY, Found
from certlang.models.replies.shapes import shape_of
from certlang.problems.family import Claim, Family
from certlang.runtime.budget import charge
from certlang.runtime.errors import Malformed
from certlang.syntax.literals import signed_value
from certlang.values.types import Value

_OF_EXACT_NUMBERS = (objects.PlanePoints, objects.Vectors, objects.Scheme)


def claim_of(
    found: Found, problem: Family, borrows: Callable[[str], None], tolerant: bool
) -> Claim:
    """If `tolerant`, rounded decimals may pass where MathConstruct lets them."""
    if found.is_cut_off:
        opening = "box" if found.style == "boxed" else "JSON"
        message = f"the reply ends before its last {opening} is closed; give a shorter answer"
        raise Malformed("cut-off", message)
    if found.style == "certificate":
        from certlang.interpreter.program import run_certificate

        return run_certificate(found.text, make_problem, problem, borrows)
    is_json = found.style == "json" or found.text.lstrip().startswith('{"')
    value = _json(found.text, problem) if is_json else _boxed(found.text, problem)
    if problem.name not in BUILT_IN:
        from certlang.families.declared.family import Written

        return Claim(problem, Written(value, tolerant=tolerant))
    return compact_claim(problem, value) if isinstance(value, dict) else Claim(problem, value)


def _exact(text: str) -> Value:
    if not text[-1].isdigit():
        raise Malformed("not-finite", f"the answer holds {text}, which is not a number")
    return signed_value(text)


def _rounded(text: str) -> Value:
    """A declared family may allow for rounding, so it must see that there were decimals."""
    is_plain = "." in text and len(text) < 1000 and "e" not in text.lower()
    return Decimal(text) if is_plain else _exact(text)


def _boxed(text: str, problem: Family) -> Value:
    from certlang.models.replies.boxed import read_boxed

    return read_boxed(text, shape_of(problem), _exact if problem.name in BUILT_IN else _rounded)


def _json(text: str, problem: Family) -> Value:
    try:
        value = _under_its_key(load_json(text, _exact if problem.name in BUILT_IN else _rounded))
    except json.JSONDecodeError as error:
        if text.lstrip().startswith("["):  # such as a list of Python's tuples
            return _boxed(text, problem)
        place = f"line {error.lineno}, column {error.colno}"
        raise Malformed("bad-json", f"the JSON is faulty at {place}: {error.msg.lower()}") from None
    if value is None:
        raise Malformed("no-answer", "the answer is null")
    if ("true" in text or "false" in text) and not isinstance(value, dict):
        _refuse_truths(value, problem)
    has_strings = isinstance(value, list) and text.count('"') > 2
    if has_strings and isinstance(problem.answer_type, _OF_EXACT_NUMBERS):
        return [_with_numbers(row) if isinstance(row, list) else row for row in value]
    return value


def _under_its_key(value: Any) -> Any:
    """The key is "answer", or one like it. "final_answer" goes before the others."""
    if not isinstance(value, dict):
        return value
    keys = [key for key in value if ANSWER_KEY.fullmatch(f'"{key}":')]
    key = min(keys, key=lambda it: ("final" not in it.lower(), it != "answer"), default="answer")
    return unwrapped(value) if key == "answer" else value[key]


def _refuse_truths(value: Value, problem: Family) -> None:
    """Python takes True for 1, but in JSON it is no number."""
    if shape_of(problem).allows("truth"):
        return
    waiting = [value]
    while waiting:
        charge(100, "reading JSON")
        if isinstance(item := waiting.pop(), bool):
            message = f"the answer holds `{str(item).lower()}`, which is not a number"
            raise Malformed("wrong-type", message)
        waiting += item if isinstance(item, list) else ()


def _with_numbers(value: Any) -> Value:
    """JSON has no fractions or roots, so they come as strings."""
    from certlang.interpreter.latex import read_number

    charge(200, "reading JSON")
    if isinstance(value, list):
        return list(map(_with_numbers, value))
    return read_number(value) if isinstance(value, str) else value
