import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certlang.runtime.budget import Budget
from certlang.runtime.errors import Undecided
from certlang.runtime.jit import Int64s, Kernel, helper, popcount, trailing_zeros
from certlang.runtime.slices import first_witness, map_slices


@helper
def is_heavy(word):
    return popcount(word) > 32


@Kernel
def first_heavy(start: int, stop: int, words: Int64s) -> tuple[int, int]:
    for i in range(start, stop):
        if is_heavy(words[i]):
            return i, trailing_zeros(words[i])
    return -1, -1


@given(st.lists(st.integers(-(2**63), 2**63 - 1), max_size=40), st.sampled_from([10, 10**6]))
def test_the_earliest_witness_is_reported(both_ways, words, steps):
    heavy = [
        (i, (w & -w).bit_length() - 1) for i, w in enumerate(words) if (w % 2**64).bit_count() > 32
    ]
    found = first_witness(first_heavy, len(words), steps, "testing", np.array(words, np.int64))
    assert found == (heavy[0] if heavy else None)


def test_slices_cover_the_rows_once_and_in_order():
    parts = map_slices(lambda start, stop: range(start, stop), 1000, 10**9, "testing")
    assert [row for part in parts for row in part] == list(range(1000))


def test_work_over_the_budget_is_searched_only_at_its_start():
    def early(start, stop):
        return (3,) if start <= 3 < stop else None

    with Budget(1):
        assert first_witness(early, 10**6, 10**12, "testing") == (3,)
    with Budget(1), pytest.raises(Undecided, match="testing needs 1,000 s"):
        first_witness(lambda start, stop: None, 10**6, 10**12, "testing")
