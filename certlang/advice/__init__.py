"""Reads a failed certificate again, to say better what went wrong. No status rests on this."""

from __future__ import annotations

from contextlib import suppress

from certlang.advice import notation, shapes, values
from certlang.advice.costs import suggest_a_form
from certlang.advice.reading import Reading
from certlang.advice.terms import name_the_terms
from certlang.problems.verdict import Verdict
from certlang.prove import STOPS
from certlang.runtime.budget import Budget

_SHARE_OF_BUDGET = 0.1
_MOST_SECONDS = 0.5
# A suspect looks for one slip in the text, and yields a hint if it finds it.
_SUSPECTS = {
    **dict.fromkeys(("unknown-name", "bad-call", "bad-digit", "range-in-set"), notation.SUSPECTS),
    **dict.fromkeys(("wrong-length", "mixed-lengths", "wrong-type"), shapes.SUSPECTS),
    **dict.fromkeys(("out-of-range", "bad-index"), values.SUSPECTS),
}


def advise(verdict: Verdict, seconds: float, memory: int, rules: bool) -> None:
    """Improve the words of a verdict, as far as a small share of its check's budget allows."""
    if verdict.span is None or verdict.path or verdict.code == "expect":
        return
    with suppress(*STOPS), Budget(min(_SHARE_OF_BUDGET * seconds, _MOST_SECONDS), memory):
        reading = Reading(verdict, verdict.span)
        if verdict.status == "undecided":
            suggest_a_form(reading, rules)
            return
        is_refuted = verdict.status == "invalid"
        suspects = values.SUSPECTS if is_refuted else _SUSPECTS.get(str(verdict.code), ())
        verdict.hint = next((hint for look in suspects for hint in look(reading)), verdict.hint)
        name_the_terms(reading)
