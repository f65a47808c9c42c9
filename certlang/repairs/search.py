"""Finds the least margin at which a repair is valid, and says what the repair has cost."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from certlang.algebra.decimals import decimal_text
from certlang.api import decide, make_budget
from certlang.problems.family import Claim, Family
from certlang.problems.verdict import Proof, Verdict
from certlang.prove import STOPS, Prover, as_stop
from certlang.repairs.methods import Method, methods_for
from certlang.repairs.nests import distance, json_text, mapped, nest_of, source_text, tidied
from certlang.runtime.budget import DEFAULT_MEMORY, Budget, current
from certlang.runtime.errors import FamilyFault, Invalid, Malformed, Stop, Undecided
from certlang.sources import load
from certlang.values.form import Form
from certlang.values.text import show
from certlang.values.types import Irrational, Value

WITHIN = Fraction(1, 10**9)
_FINEST_PLACE = 20  # the first margin is 10^-20, unless `within` asks for less
_BEYOND = 4  # powers of ten past `within` that are tried, to say what would do
_LOSS_BITS = 400


@dataclass
class Repair:
    """`answer` is nested lists of exact numbers, `text` its JSON, and `verdict` the one on that.

    `moved` is the most by which a number has changed. `loss` is by how much the objective is worse
    than the old answer's numbers would make it, or None if they give it no value.
    """

    answer: Value
    text: str
    verdict: Verdict
    moved: int | Fraction
    loss: float | None
    relative_loss: float | None

    @property
    def objective(self) -> Any:
        return self.verdict.objective

    def certificate(self) -> str:
        return f"problem {self.verdict.family.in_full()}\nanswer {source_text(self.answer)}\n"

    def to_json(self) -> dict[str, Any]:
        return {"moved": float(self.moved), "loss": self.loss, "relative_loss": self.relative_loss}


def repair(
    source: Any,
    problem: str | Family | None = None,
    within: float | str | Fraction = WITHIN,
    budget: float | None = None,
    *,
    memory: int = DEFAULT_MEMORY,
    member: str | None = None,
) -> Repair:
    """An exactly valid answer in which no number is further than `within` from the source's.

    The source is what `check` takes. Raises `Stop` if it cannot be read, or has no such repair.
    """
    return repaired(lambda: load(source, problem, member), within, make_budget(budget, memory))


def repaired(read: Callable[[], Claim], within: float | str | Fraction, budget: Budget) -> Repair:
    limit = _limit(within)
    try:
        with budget:
            claim = read()
            family = claim.problem
            form = family.coerce(claim.answer)
            old = nest_of(family, form)
            fault = _fault(family, form)
            new = old if fault is None else _nearest(family, form, old, limit, fault)
            moved, text = distance(old, new), json_text(new)
            before = None if fault is None else _unchecked_objective(family, form)
    except STOPS as error:
        raise as_stop(error) from None
    written = text.encode()
    verdict = decide(lambda: load(written, family), Budget(budget.seconds, budget.memory))
    verdict.source = written
    if not verdict.valid:
        kind = Undecided if verdict.status == "undecided" else Invalid
        raise kind(verdict.code or "", f"the repair is not proved: {verdict.message}", verdict.hint)
    if verdict.objective is None or (fault is not None and before is None):
        return Repair(new, text, verdict, moved, None, None)
    if fault is None:
        return Repair(new, text, verdict, moved, 0.0, 0.0)
    was = _closely(before)
    loss = (was - _closely(verdict.objective)) * (1 if family.sense == "max" else -1)
    share = _float(loss / abs(was)) if was else None
    return Repair(new, text, verdict, moved, _float(loss), share)


def _limit(within: float | str | Fraction) -> Fraction:
    try:
        limit = Fraction(str(within)) if len(str(within).lower().partition("e")[2]) <= 4 else None
    except (ValueError, ZeroDivisionError):
        limit = None
    if limit is None or not (limit == 0 or 1e-300 <= limit <= 1e300):
        message = f"`within` must be 0 or a number from 1e-300 to 1e300, not {show(within)}"
        raise Malformed("bad-option", message, "for example, --within 1e-6")
    return limit


def _fault(family: Family, form: Form) -> Stop | None:
    try:
        outcome = Prover().prove(family, form)
    except Undecided as stop:
        if stop.code not in ("approximate", "unproved"):
            raise
        return stop
    return None if isinstance(outcome, Proof) else outcome.error()


def _is_valid(family: Family, answer: Value) -> bool:
    budget = current()
    held = budget.held
    try:
        return answer is not None and _fault(family, family.coerce(answer)) is None
    except (Malformed, Invalid):
        return False
    finally:
        budget.held = held  # nothing of an attempt is kept


def _nearest(family: Family, form: Form, old: Value, limit: Fraction, fault: Stop) -> Value:
    """Tries each power of ten as the margin, from the least."""
    place = -math.floor(math.log10(limit or WITHIN))
    methods, too_far = methods_for(family, form, old), None
    tried = [old] * len(methods)
    failures: list[FamilyFault] = []
    for places in range(max(_FINEST_PLACE, place + 6), min(max(place - _BEYOND, 1), 16) - 1, -1):
        for index, method in enumerate(methods):
            new = _offer(method, Fraction(1, 10**places), failures)
            if new is None or new == tried[index]:
                continue
            tried[index] = new
            if _is_valid(family, new):
                new = _refined(family, method, old, new, places)
                if (moved := distance(old, new)) <= limit:
                    return new
                too_far = min(moved, too_far or moved)
    bound = decimal_text(limit, 3)
    kind = type(fault)  # a failed repair refutes nothing
    if too_far is None:
        message = f"no valid answer was found within {bound}: {fault.message}"
        hint = f"the family's `repaired` stopped on it: {failures[0]}" if failures else None
        stop = kind("no-repair", message, hint)
    else:
        far = decimal_text(too_far, 3)
        message = f"the nearest repair that was found moves a number by {far}, over {bound}"
        stop = kind("too-far", message, "if that is acceptable, raise --within")
    stop.witness, stop.problem = fault.witness, str(family)
    raise stop


def _offer(method: Method, margin: Fraction, failures: list[FamilyFault]) -> Value:
    """`repaired` meets answers that fail the requirements, so its error is no fault of the file."""
    try:
        return mapped(lambda entry: entry, method(margin))
    except FamilyFault as failure:
        failures.append(failure)
        return None


def _refined(family: Family, method: Method, old: Value, new: Value, places: int) -> Value:
    """The least tenth of the margin that will do, and then no more digits than are needed."""
    at_tenths = cache(lambda tenths: _offer(method, Fraction(tenths, 10 ** (places + 1)), []))
    least = bisect_left(range(10), True, 2, key=lambda k: _is_valid(family, at_tenths(k)))
    if least < 10 and distance(old, at_tenths(least)) < distance(old, new):
        new = at_tenths(least)
    distance(old, new)  # which refuses another shape
    short = tidied(old, new, places + 3)
    return (
        short if len(json_text(short)) < len(json_text(new)) and _is_valid(family, short) else new
    )


def _unchecked_objective(family: Family, form: Form) -> Value:
    try:
        return family.objective(form)
    except (FamilyFault, Malformed, Invalid):
        return None


def _closely(number: Value) -> Fraction:
    if isinstance(number, Irrational):
        return Fraction(number.enclosure(_LOSS_BITS)[0], 1 << _LOSS_BITS)  # type: ignore[attr-defined]
    return Fraction(number)


def _float(number: Fraction) -> float:
    return float(number) if abs(number) < 10**308 else 1e308 if number > 0 else -1e308
