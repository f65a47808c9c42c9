from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trifference_oracle import checked, is_trifferent, separations

from certlang.api import check
from certlang.families.trifference import Trifference
from certlang.families.trifference.trits import pack, unpack
from certlang.values.points import Points


@st.composite
def codes(draw, most=12):
    """Random words, after a run of zeros that pushes them into later limbs."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    words = rng.integers(3, size=(draw(st.integers(1, most)), draw(st.integers(1, 50))))
    zeros = np.zeros((len(words), draw(st.sampled_from([0, 0, 40, 63, 130]))), np.int64)
    return rng.permutation(np.unique(np.hstack([zeros, words]), axis=0))


@given(codes())
def test_packing_loses_nothing(words):
    assert (unpack(pack(words), words.shape[1]) == words).all()


@given(codes(most=20), st.integers(1, 4))
def test_the_kernel_agrees_with_the_definition(both_ways, words, m):
    assert checked(Points(words), m).valid == is_trifferent(words.tolist(), m)


@pytest.mark.parametrize("place", [0, 62, 63, 64, 127, 128])
def test_one_coordinate_separates_wherever_it_is(both_ways, place):
    words = np.zeros((3, 129), np.int64)
    words[:, place] = 0, 1, 2
    assert checked(Points(words)).objective == 3
    assert checked(Points(words), m=2).witness["coordinates"] == [place]


@given(st.integers(0, 10**6))
def test_one_bad_triple_is_found_in_a_long_list(seed):
    rng = np.random.default_rng(seed)
    words = rng.integers(3, size=(200, 150))
    x, y, z = rng.permutation(200)[:3]
    words[z] = np.where(rng.integers(2, size=150), words[x], words[y])
    found = checked(Points(words)).witness["points"]
    assert sorted(found) == sorted(words[[x, y, z]].tolist())


@given(codes(most=14), st.integers(1, 3), st.tuples(*[st.integers(0, 2)] * 3))
def test_a_violation_takes_a_word_from_each_block(both_ways, words, m, choice):
    parts = [words[: len(words) // 2 + 1], words[len(words) // 3 :], words[::3]]
    blocks = [parts[index] for index in choice]
    listed = [list(map(tuple, block.tolist())) for block in blocks]
    bad = [t for t in product(*listed) if len(set(t)) == 3 and separations(t) < m]
    found = Trifference(words.shape[1], m).violation(blocks)
    assert tuple(found) in bad if bad else found is None


@given(codes(most=16), st.integers(1, 2), st.integers(0, 2))
def test_greedy_keeps_each_word_that_fits(both_ways, words, m, given_count):
    listed = list(map(tuple, words.tolist()))
    kept = listed[:given_count]
    for word in listed:
        if word not in kept and is_trifferent([*kept, word], m):
            kept.append(word)
    problem = Trifference(words.shape[1], m)
    assert problem.greedy(listed * 2, listed[:given_count]) == set(kept)


def test_no_more_than_two_words_are_separated_past_their_length():
    assert check(["00", "11"], Trifference(2, 10**30)).objective == 2
    assert check(["00", "11", "22"], Trifference(2, 10**30)).code == "triple"


@pytest.mark.slow
def test_a_list_of_6561_words_is_decided():
    words = np.random.default_rng(0).integers(3, size=(6561, 192))
    assert checked(Points(words)).objective == 6561
