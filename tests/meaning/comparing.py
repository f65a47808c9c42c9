"""What counts as a finding. The product is asked through `certlang.check` and nothing else."""

import re
import signal
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any, NamedTuple

from meaning.reference.interpreter import Outcome, judge

_BUDGET = 2  # seconds
_PATIENCE = 300  # seconds, in which kernels may have to be compiled
_OUT_OF_BUDGET = ("steps", "memory", "clock")
_DECIDED = ("valid", "invalid")


class Result(NamedTuple):
    status: str
    objective: Any
    code: str | None

    def __str__(self):
        return (
            f"valid {self.objective}" if self.status == "valid" else f"{self.status}[{self.code}]"
        )


class Finding(NamedTuple):
    kind: str
    detail: str
    recheck: Callable  # gives the finding of this kind on another text, or None


class Hang(BaseException):
    """No check may catch it."""


def _interrupt(*_):
    raise Hang(f"no verdict after {_PATIENCE} s")


def ask(text, rules=True):
    import certlang  # late, so that the thresholds' hook can come first

    signal.signal(signal.SIGALRM, _interrupt)
    signal.setitimer(signal.ITIMER_REAL, _PATIENCE)
    try:
        verdict = certlang.check(text, budget=_BUDGET, rules=rules)
    except (Exception, Hang) as error:
        return Result("crash", None, f"{type(error).__name__}: {error}"[:200])
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return Result(verdict.status, verdict.objective, verdict.code)


def disagreement(outcome, result):
    """How a verdict goes against what the manual says, or None."""
    if result.status == "crash":
        return "crash"
    if outcome.status == "senseless":
        return "accepted nonsense" if result.status == "valid" else None
    if outcome.status == "unspecified" or result.code in _OUT_OF_BUDGET:
        return None
    if result.status in _DECIDED:
        return "wrong verdict" if result[:2] != outcome[:2] else None
    # An answer may have two faults, and either may be named.
    is_excused = outcome.may_refuse or (outcome.status, result.status) == ("invalid", "malformed")
    return None if is_excused else "refused sense"


class AgainstReference:
    """The product, with its rules and without, must say what the reference says."""

    def __init__(self):
        self.tally = Counter()

    def __call__(self, text):
        outcome, results = _expected(text), (ask(text), ask(text, rules=False))
        self.tally[outcome.status, results[0].status] += 1
        for rules, result in zip((True, False), results, strict=True):
            if kind := disagreement(outcome, result):
                return _against_reference(kind, result.status, rules, text)
        return _rules_differ(text) if differ(*results) else None


def _expected(text):
    outcome = judge(text)
    is_open_law = outcome.status == "unspecified" and "\nlaw = " in text
    return Outcome("valid", 2, True, "a law") if is_open_law else outcome


def _against_reference(kind, status, rules, text):
    outcome, result = _expected(text), ask(text, rules)
    if (disagreement(outcome, result), result.status) != (kind, status):
        return None
    wanted = " ".join(str(part) for part in outcome if part not in (None, False, ""))
    detail = f"{result}{'' if rules else ' without rules'}; the reference: {wanted}"
    return Finding(kind, detail, partial(_against_reference, kind, status, rules))


def _rules_differ(text):
    results = ask(text), ask(text, rules=False)
    detail = "{}; without rules: {}".format(*results)
    return Finding("rules differ", detail, _rules_differ) if differ(*results) else None


class AgainstThresholds:
    """The verdict must stay as it is when the thresholds are forced."""

    def __init__(self, thresholds):
        self.thresholds, self.tally = thresholds, Counter()

    def __call__(self, text):
        usual = ask(text)
        # One low threshold can hide the code behind another, so a random few are also tried alone.
        rng, known = Random(text), self.thresholds.known
        few = {key for key in sorted(known) if rng.random() < (0.7 if key == "columns" else 0.2)}
        for way, only in (("low", None), ("high", None), ("low", few)):
            forced = self._ask(text, way, only)
            self.tally[way, forced.status] += 1
            if _is_changed(text, usual, forced, way):
                keys = self._to_blame(
                    text, way, sorted(set(self.thresholds.reached) & set(only or known)), usual
                )
                return self._finding(way, keys, text)
        return None

    def _finding(self, way, keys, text):
        usual, forced = ask(text), self._ask(text, way, keys)
        if not _is_changed(text, usual, forced, way):
            return None
        kind, detail = f"{', '.join(keys)} forced {way}", f"{forced}, but usually {usual}"
        return Finding(kind, detail, partial(self._finding, way, keys))

    def _ask(self, text, way, only=None):
        with self.thresholds.forced(way, only):
            return ask(text)

    def _to_blame(self, text, way, keys, usual):
        """Few of these thresholds whose forcing is enough."""
        step = len(keys)
        while step := step // 2:
            for start in reversed(range(0, len(keys), step)):
                rest = keys[:start] + keys[start + step :]
                if _is_changed(text, usual, self._ask(text, way, set(rest)), way):
                    keys = rest
        return keys


def _is_changed(text, usual, forced, way):
    """A price that is taken for a threshold would use up each budget, and so hide every fault."""
    is_starved = way == "high" and forced.code == "steps" and usual.status == "valid"
    is_starved = is_starved and not re.search("[0-9]{7}", text)  # a long range may then be listed
    gave_up = forced.code == "unproved"  # a threshold may bound the search for a proof about reals
    return is_starved or (differ(usual, forced) and not gave_up)


def differ(one, other):
    """Which of two faults is named may depend on the algorithm."""
    if one.code in _OUT_OF_BUDGET or other.code in _OUT_OF_BUDGET:
        return False
    return one[:2] != other[:2] and {one.status, other.status} != {"invalid", "malformed"}
