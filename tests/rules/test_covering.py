from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang import check
from certlang.algebra.maps import Perm
from certlang.expanders.symmetric.orbit import Orbit
from certlang.families.covering import Covering, orbits
from certlang.families.covering.blocks import Blocks
from certlang.values.types import Set

SHIFT = Perm([1, 2, 3, 4, 5, 6, 0])


@settings(max_examples=3 * settings().max_examples)
@given(st.data(), st.integers(3, 7), st.sampled_from([0, 200_000]))
def test_orbits_agree_with_the_definition(data, v, worth):
    k = data.draw(st.integers(2, v - 1))
    t = data.draw(st.integers(1, k))
    block = st.sets(st.integers(0, v - 1), min_size=k - 1, max_size=k).map(Set)
    seeds = data.draw(st.lists(block, min_size=1, max_size=4)) + [Set([x]) for x in range(v)]
    maps = data.draw(st.lists(st.permutations(range(v)).map(Perm), min_size=1, max_size=2))
    form = Orbit(seeds, maps)
    missed = [s for s in combinations(range(v), t) if not any({*s} <= b for b in form)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(orbits, "_WORTH_SPLITTING", worth)
        verdict, audit = (check(form, Covering(v, k, t), rules=rules) for rules in (True, False))
    assert (verdict.status, verdict.objective) == (audit.status, audit.objective)
    if missed:
        assert tuple(verdict.witness["subset"]) in missed
    else:
        assert (verdict.objective, verdict.proof.rule) == (len(list(form)), "covering orbits")


def test_a_short_orbit_counts_each_block_once():
    form = Orbit([Set([0, 2, 4]), Set([0, 1, 3])], [Perm([1, 2, 3, 4, 5, 0])])
    assert check(form, Covering(6, 3, 2)).objective == 8


def test_a_missed_orbit():
    assert check(Orbit([Set([0, 1, 2])], [SHIFT]), Covering(7, 3, 2)).code == "uncovered"


def test_a_map_that_does_not_keep_the_blocks_is_not_used():
    star = np.array([[0, 1, 2], [0, 3, 4], [0, 5, 6]])
    assert check(Blocks(star, np.arange(7), (SHIFT,)), Covering(7, 3, 2)).code == "uncovered"


def test_a_map_that_leaves_the_labels_is_not_used():
    blocks = Blocks(np.array([[0, 1], [0, 2], [1, 2]]), np.arange(3), (SHIFT,))
    assert orbits._permutations(blocks) == []
    assert check(blocks, Covering(3, 2, 2)).proof.rule == "expansion"


def test_the_hyperplanes_of_an_affine_space_cover_too_many_sets_to_mark():
    points = range(256)
    maps = [
        Perm([x ^ 1 for x in points]),
        Perm([(x << 1 | x >> 7) & 255 for x in points]),
        Perm([x ^ (x & 1) << 1 for x in points]),
    ]
    form = Orbit([Set(range(128))], maps)
    assert check(form, Covering(256, 128, 6), budget=2).objective == 510
    assert check(form, Covering(256, 128, 6), budget=0.3, rules=False).status == "undecided"
