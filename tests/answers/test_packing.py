"""Testing an answer as one array must agree with testing it entry by entry."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.families.answers import packing
from certlang.families.answers.structures import Items, Number, OneOf, Record, Sign, Word
from certlang.problems.answer_type import Reading
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Stop
from certlang.values.packed import PackedMembers, unpacked
from certlang.values.types import Set

with Budget():
    ONE_OF = OneOf.of(Set([-1, 1, 2]))
CELLS = st.sampled_from(
    [
        Number("integer"),
        Number("integer", low=0, high=2),
        Number("rational", positive=True),
        Number("real"),
        Sign(),
        ONE_OF,
    ]
)
LENGTHS = st.sampled_from([None, None, 2])
ITEMS = CELLS | st.builds(Record, st.tuples(CELLS, CELLS)) | st.builds(Items, CELLS, LENGTHS)
SMALL = st.integers(-1, 2)
FLOATS = st.sampled_from([0.0, -0.0, 1.0, 0.1, 2.5, 1e300, 5e-324, float("nan")])
DECIMALS = st.sampled_from(["1.0", "0.1", "-2.50", "1E+2", "1e-30"]).map(Decimal)
FRACTIONS = st.sampled_from([Fraction(1, 3), Fraction(2), 1 << 70, 1])
ENTRIES = st.sampled_from([SMALL, FLOATS, DECIMALS | SMALL, FRACTIONS, SMALL | st.booleans()])


@st.composite
def answers(draw):
    entry = draw(ENTRIES)
    item = draw(st.sampled_from([entry, st.lists(entry, min_size=2, max_size=2)]))
    value = draw(st.lists(item, min_size=1, max_size=3))
    return np.array(value) if draw(st.booleans()) else value


def outcome(read, written, strict):
    reading = Reading(written=written, strict=strict)
    try:
        with Budget():
            value = unpacked(read(reading))
            return repr(value.ordered if isinstance(value, Set) else value), reading.has_decimals
    except Stop as stop:
        return stop.message


@settings(max_examples=300)
@given(st.builds(Items, ITEMS, LENGTHS, st.booleans()), answers(), st.booleans(), st.booleans())
def test_packing_changes_no_outcome(kind, value, written, strict):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(packing, "_FEW", 1)
        packed = outcome(lambda reading: packing.conformed(kind, value, reading), written, strict)
    assert packed == outcome(lambda reading: kind.conform(value, reading), written, strict)


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (Items(Number("real")), np.linspace(0, 1, 50)),
        (Items(Number("real")), [Decimal(i) / 8 for i in range(50)]),
        (Items(Word("01", 6), is_set=True), [f"{i:06b}" for i in range(50)]),
    ],
)
def test_long_answers_are_packed(kind, value):
    with Budget():
        packed = packing.conformed(kind, value, Reading())
        assert isinstance(packed, PackedMembers)
        assert packed.unpacked() == kind.conform(value, Reading())
