"""Find a short certificate for an answer, and verify it before it is given out."""

from __future__ import annotations

from collections.abc import Callable
from typing import cast

from certlang.compression import vectors
from certlang.compression.candidates import RECOGNISERS, candidates
from certlang.compression.code import NO_BREAK, Code, certificate
from certlang.compression.objects import are_equal, has_tables, tables_of
from certlang.compression.search import Search, ranked
from certlang.expanders.sequences.gram import Gram
from certlang.families import make_problem
from certlang.families.answers.structures import Certified
from certlang.interpreter.program import run_certificate
from certlang.problems.answer_type import Answer
from certlang.problems.family import Family
from certlang.runtime.budget import DEFAULT_SECONDS, charge, current
from certlang.runtime.errors import Malformed, Stop
from certlang.values.form import Form
from certlang.values.text import in_series, show
from certlang.values.types import Value
from certlang.values.unfolded import charge_walk

_IN_FULL = 1 << 60
_SEARCH_SHARE = 0.4  # of what is left once the steps to verify a literal are set aside
_LITERAL_STEPS = 400  # for each entry
_LEAST_EFFORT, _EFFORT_PER_ENTRY = 4 * 10**9, 20_000  # under the default budget
_SAVED_BY_A_COMMENTED_TEXT = 2000


def compress(family: Family, form: Form) -> str:
    """A certificate for exactly this answer, which is not checked. Call within a budget.

    If the budget cuts the search short, this is the best that was found by then.
    """
    if isinstance(form, Answer) and callable(form.value):
        return _formula(family, form.value.source)
    tables = tables_of(family, form) if has_tables(family.answer_type) else []
    if isinstance(form, Answer) and not tables:
        return _as_it_stands(family, form.value)
    budget, entries = current(), sum(table.size for table in tables)
    scale = min(budget.seconds / DEFAULT_SECONDS, 1e6)
    effort = (_LEAST_EFFORT + _EFFORT_PER_ENTRY * entries) * scale
    spare = budget.left - _LITERAL_STEPS * entries
    search = Search(RECOGNISERS, int(min(max(effort, _LEAST_EFFORT), spare * _SEARCH_SHARE)))
    if isinstance(form, Gram) and tables:
        found = vectors.gram_matrix(search, tables[0])
    else:
        found = candidates(family, tables, search)

    def is_same(other: Form) -> bool:
        return are_equal(tables, tables_of(family, other))

    *structured, plain = ranked(found)
    for code in structured:
        commented = code.notes and plain.cost - code.cost > _SAVED_BY_A_COMMENTED_TEXT
        comment = f"Made of {in_series(code.notes)}." if commented else None
        spare = budget.left - _LITERAL_STEPS * entries
        try:
            with budget.capped(spare if spare > 0 else budget.left // 2):
                return _verified(family, code, comment, is_same)
        except Stop as stop:
            if stop.code == "clock":
                raise
    try:
        return _verified(family, plain, None, is_same)
    except Malformed:
        if not isinstance(form, Answer):
            raise
    return _as_it_stands(family, form.value)  # its type does not take the usual literal


def _verified(
    family: Family, code: Code, comment: str | None, is_same: Callable[[Form], bool]
) -> str:
    charge(20 * code.cost, "writing the certificate")
    text = certificate(family.in_full(), code, comment)
    claim = run_certificate(text, make_problem, family)
    if not is_same(family.accept(claim.answer)):
        raise Malformed("not-written", "the answer cannot be written as a certificate")
    return text


def _as_it_stands(family: Family, value: Value) -> str:
    """An answer of any type, as a literal."""
    return _verified(family, _literal(value), None, lambda form: cast(Answer, form).value == value)


def _literal(value: Value) -> Code:
    charge(200 * charge_walk(value, "writing the certificate"), "writing the certificate")
    text = show(value, _IN_FULL)
    return Code(text.replace(" ", NO_BREAK) if '"' in text else text)


def _formula(family: Family, source: Value) -> str:
    """A formula has no list to search, and is written as it was given."""
    if isinstance(source, Certified):
        return source.certificate
    return certificate(family.in_full(), _literal(source))
