"""Random nested certificates of every family: rules, expansion and plain Python must agree.

Set HYPOTHESIS_PROFILE=long for a search of forty times the length.
"""

from importlib import import_module

import pytest
from fuzz import designs, geometry, integers, words
from fuzz.case import assert_right, mostly_valid
from hypothesis import given, settings
from set_oracle import randoms

MAKERS = [
    *(words.capset, words.apfree_q, words.shannon, words.trifference),
    *(integers.lineq, integers.corners, integers.schur, integers.labs),
    *(geometry.kissing, geometry.gram, geometry.heilbronn),
    *(designs.covering, designs.degdiam, designs.mols, designs.matmul),
]
# With these limits, small answers take the paths that are meant for large ones.
LOW_LIMITS = {
    "expanders.base.SMALL": 2,
    "expanders.layout.BLOCK_ROWS": 3,
    "expanders.sets.counting.venn._FEW_TERMS": 1,
    "families.rules.unions._FEW_TERMS": 1,
    "families.rules.unions._SMALL_LIST": 1,
    "families.rules.carries._SMALL_UNION": 1,
    "expanders.codes.span._FEW_WORDS": 1,
    "families.trifference.family._MANY_WORDS": 3,
    "expanders.sets.cells._SMALL_PRODUCT": 1,
    "expanders.sets.cells._FEW_CUTS": 2,
    "families.kissing.products._FEW_VECTORS": 0,
    "families.kissing.greatest._MOST_LISTED": 3,
    "families.kissing.greatest._FEW_PAIRS": 2,
    "families.kissing.scan._BAND": 8,
    "families.kissing.shells._SMALL_RANK": 0,
    "families.heilbronn.triangles._FEW_POINTS": 3,
    "families.covering.orbits._WORTH_SPLITTING": 0,
    "families.covering.subsets._LARGEST_TABLE": 8,
    "prove._ALWAYS_WORTH_TRYING": 10**10,
}


def lower_limits(monkeypatch):
    for path, value in LOW_LIMITS.items():
        module, _, name = path.rpartition(".")
        monkeypatch.setattr(import_module(f"certlang.{module}"), name, value)


@pytest.mark.parametrize("low", [False, True], ids=["usual", "low"])
@pytest.mark.parametrize("make", MAKERS, ids=lambda make: make.__name__)
@settings(max_examples=settings.default.max_examples // 4)
@given(rng=randoms)
def test_every_way_gives_the_same_verdict(monkeypatch, low, make, rng):
    if low:
        lower_limits(monkeypatch)
    assert_right(mostly_valid(make, rng))
