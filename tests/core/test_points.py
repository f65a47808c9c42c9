from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certlang.runtime.errors import Invalid, Malformed
from certlang.values import arrays
from certlang.values.points import as_points
from certlang.values.text import integer_text, show
from certlang.values.types import Set, Vec

nests = st.recursive(
    st.integers(-3, 3) | st.sampled_from([True, 1.0, 2**31, -(2**31), None, "i"]),
    lambda inner: st.lists(inner, max_size=3),
)


def plain_shape(value):
    if type(value) is int:
        return () if -(2**31) <= value < 2**31 else None
    shapes = set(map(plain_shape, value)) if type(value) is list else set()
    return (len(value), *shapes.pop()) if len(shapes) == 1 and None not in shapes else None


@given(nests)
def test_integer_array_takes_exactly_the_rectangular_nests_of_ints(value):
    array = arrays.integer_array(value)
    if plain_shape(value):
        assert array.tolist() == value
    else:
        assert array is None


@pytest.mark.parametrize("words", [["0", "", "12"], ["01", "0 "], ["01", 1], ["0A"], ["0é"]])
def test_word_array_refuses_what_is_not_words_of_one_length(words):
    assert arrays.word_array(words) is None


@given(st.data(), st.sampled_from([1, 2, 1000, 2**31, 2**63 - 1, 2**70]), st.integers(0, 70))
def test_rows_are_sorted_and_merged_as_tuples_are(data, top, width):
    tail = st.lists(st.sampled_from([-top, 0, top]), min_size=2, max_size=2)
    rows = [t[:1] + [top] * width + t[1:] for t in data.draw(st.lists(tail, min_size=1))]
    array = arrays.narrowed(np.array(rows, dtype=object))
    assert list(map(tuple, arrays.distinct_rows(array).tolist())) == sorted(set(map(tuple, rows)))


def test_the_spellings_of_a_point_are_one_point():
    spellings = ["01", (0, 1), Vec((0, 1)), (0, (1,))]
    assert as_points(Set(spellings), refuse_repeats=True).size() == 1
    with pytest.raises(Invalid, match="entries 0 and 1"):
        as_points(spellings, refuse_repeats=True)


def test_a_float_is_the_rational_that_it_stores():
    assert list(as_points(np.array([[0.1, 2.0]]))) == [(Fraction(0.1), 2)]
    with pytest.raises(Malformed, match="finite"):
        as_points(np.array([[np.nan]]))


def test_huge_numbers_print_in_full_or_cut_short():
    assert integer_text(-(10**9000) - 7) == "-1" + "0" * 8999 + "7"
    assert show([10**9000]) == "[10^9000.0]"
