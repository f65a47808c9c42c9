import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from square_oracle import are_orthogonal_latin, check_witness, near_squares

from certlang.api import check
from certlang.expanders.sequences.kronecker import kronecker
from certlang.families.mols import Mols

TWO = [[[0, 1], [1, 0]]]


def audited(*factors):
    form = kronecker(*factors)
    squares = list(form)
    problem = Mols(len(squares[0]))
    for rules in (False, True):
        verdict = check(form, problem, rules=rules)
        assert verdict.valid == are_orthogonal_latin(squares)
        if verdict.valid:
            assert verdict.objective == min(map(len, factors))
        else:
            check_witness(verdict.witness, squares)
    return verdict


@given(st.lists(near_squares(most_order=5), min_size=1, max_size=3))
def test_products_agree_with_expansion(factors):
    verdict = audited(*factors)
    assert not verdict.valid or verdict.proof.rule == "kronecker product"


def test_squares_that_are_not_used_do_not_matter():
    assert audited(TWO, [*TWO, [[0, 0], [0, 0]]]).objective == 1


def test_too_many_labels_in_one_factor_and_too_few_in_another():
    assert audited([[[0, 1], [2, 3]]], [[[0, 0], [0, 0]]]).code == "not-latin"
    assert audited([[[0, 1], [2, 3]]], TWO).code == "labels"


def test_a_huge_product_has_a_witness():
    x, y = np.indices((5, 5))
    good, bad = [(x + y) % 5, (2 * x + y) % 5], [(x + y) % 5, (x + y + 1) % 5]
    assert check(kronecker(*[np.array(good)] * 60), Mols(5**60)).objective == 2
    verdict = check(kronecker(np.array(bad), *[np.array(good)] * 59), Mols(5**60))
    assert verdict.witness["cells"] == [[0, 0], [5**59, 4 * 5**59]]


def test_the_order_must_be_that_of_the_problem():
    assert check(kronecker(TWO, TWO), Mols(5)).code == "wrong-shape"
    assert check(kronecker(TWO, []), Mols(4)).objective == 0
