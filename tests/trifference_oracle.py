"""The definition of a trifferent code, and the checks that every verdict on one must pass."""

from itertools import combinations

import numpy as np

from certlang.api import check
from certlang.expanders import base
from certlang.families.trifference import Trifference
from certlang.values.points import Points


def separations(triple):
    return sum(len(set(symbols)) == 3 for symbols in zip(*triple, strict=True))


def is_trifferent(words, m=1):
    return all(separations(triple) >= m for triple in combinations(words, 3))


def checked(form, m=1, **options):
    """The verdict, with any witness held to the definition and found in the answer."""
    verdict = check(form, Trifference(base.shape(form).width, m), **options)
    if verdict.status == "invalid":
        triple = verdict.witness["points"]
        assert len(set(map(tuple, triple))) == 3
        assert len(verdict.witness["coordinates"]) == separations(triple) < m
        assert base.holds(form, Points(np.array(triple))).all()
    return verdict


def audited(form, m=1):
    """The verdict by rule, which must be that of expansion."""
    verdict, expanded = checked(form, m), checked(form, m, rules=False)
    assert expanded.status in ("valid", "invalid")
    assert (verdict.status, verdict.objective) == (expanded.status, expanded.objective)
    return verdict
