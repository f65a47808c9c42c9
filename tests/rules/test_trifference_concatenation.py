from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trifference_oracle import audited, checked

from certlang.algebra.fields import field
from certlang.algebra.linear import echelon
from certlang.expanders.codes.concatenate import Concatenation
from certlang.expanders.codes.reed_solomon import ReedSolomon
from certlang.expanders.codes.span import Span
from certlang.expanders.sets.product import Product
from certlang.families.trifference import outer, outer_plan
from certlang.families.trifference.distance import most_agreements
from certlang.families.trifference.splits import split_fault
from certlang.families.trifference.subsets import subsets
from certlang.families.trifference.symmetry import Rotation, twist
from certlang.values.points import Points, as_points


def ternary(text):
    return Span(np.array([list(map(int, word)) for word in text.split()]), field(3))


F9, F27 = field(9), field(27)
TETRACODE = ternary("1011 0112")
TWICE = ternary("10111011 01120112")
NINE = ternary("101012011 011000112 000111111")
PLANE = ternary("10 01")
SHUFFLED = Points(np.random.default_rng(0).permutation(TETRACODE.points().array))
seeds = st.integers(0, 10**6)


def random_rows(seed, over, dimension, length):
    return np.random.default_rng(seed).integers(over.order, size=(dimension, length))


def quasi_twisted(seed, period, runs, twist):
    """The rotations of one random word over GF(9), in which a symbol that wraps is scaled."""
    rows = [random_rows(seed, F9, runs, period)]
    for _ in range(period - 1):
        rows.append(np.hstack([F9.multiply(rows[-1][:, -1:], twist), rows[-1][:, :-1]]))
    return np.reshape(rows, (period, -1))


def differ_somewhere(words):
    x, y, z = words
    return ((x != y) & (y != z) & (x != z)).any()


@st.composite
def outer_codes(draw):
    over = draw(st.sampled_from([F9, F9, field(7), field(8), field(3)]))
    dimension, length = draw(st.integers(1, 3)), draw(st.integers(1, 10))
    kind = draw(st.sampled_from(["span", "reed-solomon", "repeats", "list"]))
    if kind in ("reed-solomon", "repeats"):
        places = draw(st.permutations([*range(over.order), None]))[:length]
        return ReedSolomon(over, dimension, places + places[: kind == "repeats"])
    if kind == "span":
        return Span(random_rows(draw(seeds), over, dimension, length), over)
    return Points(np.unique(random_rows(draw(seeds), over, 4 * dimension, length), axis=0))


@given(outer_codes())
def test_the_most_agreements_are_those_of_all_pairs(code):
    words = code.points().array
    agreements = (words[:, None] == words).sum(axis=2)[np.tri(len(words), k=-1, dtype=bool)]
    assert not len(agreements) or most_agreements(code) == agreements.max()


@given(outer_codes(), st.data(), st.integers(1, 3), st.booleans())
def test_concatenations_agree_with_expansion(code, data, m, padded):
    inners = [SHUFFLED, TWICE.points(), PLANE.points(), Points(SHUFFLED.array[[0, *range(8)]])]
    if getattr(code, "field", None) == F9:
        inners += [TETRACODE, TWICE, PLANE, ternary("1011 2022")]
    form = Concatenation(code, data.draw(st.sampled_from(inners)))
    audited(Product([(form, 1), (as_points(["1"]), 3)]) if padded else form, m)


@given(seeds, st.sampled_from([(F9, 2), (F9, 3), (F27, 2)]), st.integers(2, 9), st.integers(1, 3))
def test_linear_outer_codes_agree_with_expansion(seed, size, length, m):
    over, dimension = size
    rows = random_rows(seed, over, dimension, length + 2 * (m - 1))
    audited(Concatenation(Span(rows, over), TETRACODE if over is F9 else NINE), m)


@given(seeds, st.integers(2, 3), st.integers(3, 8))
def test_the_outer_kernel_runs_both_ways(both_ways, seed, dimension, length):
    agrees_with_the_linear_rule(random_rows(seed, F9, dimension, length))


@pytest.fixture
def eager_plans(monkeypatch):
    """Make small codes use blocks, pieces and symmetries, as large ones do."""
    monkeypatch.setattr(outer, "_WORTH_A_SYMMETRY", 0)
    monkeypatch.setattr(outer, "_TASK_STEPS", 30)
    monkeypatch.setattr(outer_plan, "system_steps", lambda rows, planes: 1)


def agrees_with_the_linear_rule(rows):
    code = Span(rows, F9)
    found = outer.outer_fault(code.echelon, F9)
    status = checked(Concatenation(code, TETRACODE).linear).status
    assert status == ("valid" if isinstance(found, str) else "invalid")
    if status == "invalid":
        assert code.echelon.contains(found).all() and not differ_somewhere(found)
    return found


@pytest.mark.parametrize("seed", range(30))
def test_the_outer_test_misses_no_rare_fault(eager_plans, seed):
    """These have no symmetry, so one that was taken on trust would hide a fault."""
    agrees_with_the_linear_rule(random_rows(seed, F9, 5, 15 + seed % 2))


@pytest.mark.parametrize("seed", range(24))
def test_a_symmetry_hides_no_fault(eager_plans, seed):
    rows = quasi_twisted(seed, 5, 3, twist=1 + seed % 8)
    rows = rows.reshape(5, 3, 5).swapaxes(1, 2).reshape(5, 15) if seed % 3 == 0 else rows
    rows = F9.multiply(rows, 1 + random_rows(seed, field(8), 1, 15))
    found = agrees_with_the_linear_rule(rows)
    assert not isinstance(found, str) or "rotation of order 5" in found


def test_a_symmetry_is_verified():
    rows = quasi_twisted(1, 5, 3, twist=4)
    rotation = Rotation(5, tuple(range(15)))
    assert twist(rotation, echelon(rows, F9), F9)
    rows[2, 7] = (rows[2, 7] + 1) % 9
    assert not twist(rotation, echelon(rows, F9), F9)


@given(st.integers(0, 9), st.integers(0, 10))
def test_subsets_are_all_listed_in_order(size, count):
    masks = [sum(1 << i for i in chosen) for chosen in combinations(range(size), count)]
    assert subsets(size, count, "listing").tolist() == sorted(masks)


def has_dependent_split(over, places):
    degree = len(places) // 3
    rows = ReedSolomon(over, degree + 1, places).rows
    for a in combinations(range(1, len(places)), degree - 1):
        rest = sorted(set(range(1, len(places))) - set(a))
        for b in combinations(rest[1:], degree - 1):
            parts = [0, *a], [rest[0], *b], sorted(set(rest[1:]) - set(b))
            words = [echelon(np.hstack([rows[:, part], rows]), over).rows[-1] for part in parts]
            if echelon(np.array(words)[:, degree:], over).rank < 3:
                return True
    return False


@pytest.mark.parametrize("order", [7, 16, 17, 27, 32, 81, 101])
@pytest.mark.parametrize("seed", range(3))
def test_splits_agree_with_linear_algebra(both_ways, order, seed):
    over = field(order)
    chosen = np.random.default_rng(seed).permutation(order)[:6].tolist()
    places = [*chosen[:5], None] if seed else chosen
    found = split_fault(over, places, list(range(6)))
    assert isinstance(found, str) != has_dependent_split(over, places)
    if not isinstance(found, str):
        assert not differ_somewhere(found)
        assert ReedSolomon(over, 3, places).echelon.contains(found).all()


@given(st.permutations([*range(27), None]), st.integers(3, 5))
def test_splits_agree_with_the_outer_test(places, degree):
    code = ReedSolomon(F27, degree + 1, places[: 3 * degree])
    by_splits = split_fault(F27, code.places, list(range(3 * degree)))
    assert isinstance(by_splits, str) == isinstance(outer.outer_fault(code.echelon, F27), str)


def test_the_choice_of_points_decides_a_code_past_the_distance():
    def without(omitted):
        places = [x for x in range(27) if x not in omitted]
        return checked(Concatenation(ReedSolomon(field(27, [1, 2, 0, 1]), 8, places), NINE))

    verdict = without({1, 10, 17, 18, 19, 26})
    assert (verdict.objective, verdict.proof.rule) == (3**24, "concatenation past distance")
    assert f"{comb(20, 6) * comb(13, 6):,} splits" in verdict.proof.summary
    assert without(range(21, 27)).status == "invalid"


def reed_solomon(dimension, places, inner=TETRACODE, over=F9):
    return Concatenation(ReedSolomon(over, dimension, list(places)), inner)


def test_the_distance_bound_is_strict():
    assert audited(reed_solomon(2, range(4))).proof.rule == "concatenation by distance"
    assert audited(reed_solomon(2, range(3))).status == "invalid"
    assert audited(reed_solomon(2, range(2))).status == "invalid"


def test_separations_multiply():
    assert audited(reed_solomon(2, range(6), TWICE), m=6).proof.rule == "concatenation by distance"
    assert audited(reed_solomon(2, range(6), TETRACODE), m=6).status == "invalid"


@given(st.permutations([*range(9), None]), st.integers(6, 8), st.integers(1, 4))
def test_reed_solomon_codes_near_the_bound_agree_with_expansion(places, length, m):
    audited(reed_solomon(3, places[:length]), m)


def test_a_repeated_point_gives_no_split():
    for places in ([0, 0, 1, 1, 2, 3], [0, 1, 2, 3, 0, 0], [1, 2, 1, 2, 1, 2], [4, 4, 4]):
        assert audited(reed_solomon(len(places) // 3 + 1, places)).valid == (len(set(places)) == 1)


def test_the_inner_code_must_be_trifferent():
    assert audited(reed_solomon(1, range(4), PLANE)).status == "invalid"
    rescued = Concatenation(Span(np.array([[1, 3, 4, 7]]), F9), PLANE)
    assert audited(rescued).proof.rule == "linear concatenation"


def test_the_inner_map_must_be_injective():
    assert audited(reed_solomon(1, range(4), ternary("1011 2022"))).objective == 3
    assert audited(reed_solomon(2, range(4), ternary("1011 2022"))).status == "invalid"
    collapsed = Points(SHUFFLED.array[[0, *range(8)]])
    assert audited(reed_solomon(2, range(4), collapsed)).status == "invalid"


def test_an_unused_inner_word_may_be_anything():
    code = Points(np.array([[0, 0], [1, 1], [3, 3]]))
    table = Points(np.array([[0], [1], [2**70], [2]], object))
    assert audited(Concatenation(code, table)).objective == 3


def test_the_outer_test_is_for_characteristic_three():
    for seed in range(10):
        audited(Concatenation(Span(random_rows(seed, field(8), 3, 9), field(8)), SHUFFLED))


def test_a_long_outer_code_is_cut_short():
    rows = random_rows(0, F9, 8, 70)
    assert checked(Concatenation(Span(rows, F9), TETRACODE)).proof.rule == "exact outer test"


def test_an_outer_code_that_loses_rank_when_cut_is_not_proved():
    rows = np.zeros((2, 65), np.int64)
    rows[0, :63], rows[1, 64] = 1, 1
    assert audited(Concatenation(Span(rows, F9), TETRACODE)).status == "invalid"


def test_an_outer_code_past_the_budget():
    assert checked(Concatenation(Span(random_rows(0, F9, 30, 48), F9), TETRACODE)).code == "triple"
    verdict = checked(Concatenation(Span(random_rows(0, F9, 16, 63), F9), TETRACODE), budget=2)
    assert verdict.status == "undecided"
    assert "outer test" in verdict.message
