"""A random certificate with the verdict that plain Python gives it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import certlang

# Sizes on either side of what float32, int32, float64 and int64 can hold.
EDGES = [2**k + e for k in (24, 31, 32, 53, 62, 63, 64) for e in (-1, 0, 1)]
# The makers mix integers with field elements freely. `tests/meaning` says when that is refused.
REFUSALS = {"two-readings", "mixed-fields", "mixed-lengths"}


class Case(NamedTuple):
    problem: str
    answer: str
    status: str
    objective: Any = None
    confirms: Callable[[dict], bool] | None = None  # holds a witness to the definition

    def __str__(self):
        return f"problem {self.problem}\nanswer {self.answer}"


def judged(problem, answer, valid, objective, confirms):
    return Case(problem, answer, "valid" if valid else "invalid", objective, confirms)


def literal(members):
    return "{" + ", ".join(map(str, sorted(members))) + "}" if members else "set()"


def mostly_valid(make, rng):
    """A random answer is nearly always invalid, so several are drawn."""
    for _ in range(rng.choice([1, 1, 3, 12])):
        case = make(rng)
        if case.status == "valid" and case.objective not in (0, 1, 2):
            break
    return case


def assert_right(case):
    """The rules and the expansion both agree with the definition. Gives the rules' verdict."""
    for rules in (False, True):
        verdict = certlang.check(str(case), rules=rules)
        if verdict.code in REFUSALS and "GF(" in case.answer:
            return verdict
        where = f"rules={rules}: {verdict.status} {verdict.objective} {verdict.message}\n{case}"
        assert verdict.status == case.status, f"wanted {case.status}, {where}"
        if verdict.valid and case.objective is not None:  # else the answer has an `expect`
            assert verdict.objective == case.objective, f"wanted {case.objective}, {where}"
        elif verdict.status == "invalid":
            assert case.confirms(verdict.witness), f"wrong witness {verdict.witness}, {where}"
    return verdict
