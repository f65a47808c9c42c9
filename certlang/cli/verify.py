"""Judge one JSON answer as The Endless Exam does. Exits with 0 even if the answer is invalid."""

from __future__ import annotations

import argparse
import json
import sys
from decimal import Decimal, InvalidOperation
from typing import Any

from certlang.cli import options
from certlang.cli.output import UsageError, json_text
from certlang.exam.verify import VARIANTS, verify
from certlang.runtime.budget import Budget
from certlang.values.text import cut, json_fault, jsonable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    instance = parser.add_mutually_exclusive_group(required=True)
    instance.add_argument("--call-id", metavar="ID", help="one of the exam's 69 instances")
    instance.add_argument("--family", help="a variant, a supplementary family or a problem's id")
    parser.add_argument("--params", metavar="JSON", help="the parameters, for --family")
    parser.add_argument("--answer", metavar="FILE", required=True, help="the answer, as JSON")
    options.add_families_option(parser)


def run(args: argparse.Namespace) -> int:
    options.load_families(args)
    try:
        answer = _parse(options.read_text(args.answer), args.answer, args.family)
    except RecursionError:
        answer = None  # too deep to be an answer to anything
    report = _by_family(args, answer) if args.call_id is None else _by_id(args.call_id, answer)
    sys.stdout.write(json_text(report))
    return 0


def _parse(text: str, what: str, family: str | None) -> Any:
    """The exam's own variants read numbers as Python does. All other problems read them exactly."""
    try:
        if family is None or family in VARIANTS:
            return json.loads(text)
        with Budget():
            return json.loads(text, parse_int=_long_integer, parse_float=_decimal)
    except ValueError as error:
        raise UsageError(f"{what} is not JSON: {json_fault(error)}") from None


def _long_integer(digits: str) -> int:
    from certlang.syntax.literals import signed_value

    return int(signed_value(digits))


def _decimal(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:
        raise ValueError(f"the exponent of {cut(text)} is too large") from None


def _by_id(call_id: str, answer: Any) -> dict[str, Any]:
    from certlang.exam.scoring import score_answer
    from certlang.exam.suite import instances

    if call_id not in instances():
        raise UsageError(f"unknown call id {call_id!r}")
    return score_answer(instances()[call_id], answer)


def _by_family(args: argparse.Namespace, answer: Any) -> dict[str, Any]:
    params = _parse(args.params or "{}", "--params", args.family)
    if not isinstance(params, dict):
        raise UsageError("--params must be a JSON object")
    verdict = verify(args.family, params, answer)
    if verdict.code in ("unknown-family", "family-fault", "infinite-objective"):
        raise UsageError("; ".join(filter(None, (verdict.message, verdict.hint))))
    objective = jsonable(verdict.objective)
    report = {"valid": verdict.valid, "objective": objective, "message": verdict.message}
    return report | {"approximate": True} if verdict.approximate else report
