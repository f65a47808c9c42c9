from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.algebra.fields import field
from certlang.algebra.groups import Cyclic, DirectProduct, Semidirect
from certlang.algebra.maps import Affine, Perm
from certlang.algebra.permutation_groups import PermutationGroup
from certlang.runtime.errors import Malformed
from certlang.values.points import Points
from certlang.values.types import Set

seeded = settings(max_examples=40, derandomize=True, deadline=None)
plain_perms = st.builds(Perm, st.permutations(range(5)))
signed_perms = st.builds(Perm, st.permutations(range(3)), st.sets(st.integers(0, 2)))


def test_a_permutation_moves_integers_sets_and_coordinates():
    turn = Perm([1, 2, 0], negate=[0])
    assert (turn(0), turn(7)) == (1, 7)
    assert turn(Set({0, 2, 5})) == {1, 0, 5}
    assert turn((10, 20, 30, 40)) == (30, -10, 20, 40)
    assert turn("123") == turn([1, (2, 3)]) == (3, -1, 2)


@seeded
@given(signed_perms, signed_perms, st.integers(-5, 5))
def test_permutations_compose_as_functions(p, q, exponent):
    assert (p * q)((1, 2, 3)) == p(q((1, 2, 3)))
    assert p**exponent * p**-exponent == p * p.inverse() == Perm([0, 1])


@seeded
@given(signed_perms, st.sampled_from([None, field(5), field(9)]), st.booleans(), st.randoms())
def test_arrays_are_mapped_as_single_points_are(perm, over, in_field, random):
    def entries(*shape):
        return np.array([random.randrange(5) for _ in range(np.prod(shape))]).reshape(shape)

    points = Points(entries(6, 3), (over, None, over))
    for mapping in (perm, Affine(entries(3, 2), entries(2), over if in_field else None)):
        images = mapping.map_rows(points.array, points.fields)
        assert images.vectors(images.array) == list(map(mapping, points.vectors(points.array)))


def test_large_entries_do_not_overflow():
    rows = np.array([[-(2**63), 2**62]])
    assert Perm([0, 1], [0]).map_rows(rows, (None, None)).array.tolist() == [[2**63, 2**62]]
    doubling = Affine(2 * np.eye(2, dtype=np.int64), np.array([0, 1]), None)
    assert doubling.map_rows(rows, (None, None)).array.tolist() == [[-(2**64), 2**63 + 1]]


def check_group(group):
    elements = list(group)
    assert len(set(elements)) == group.order and elements[0] == group.identity
    assert [group.index(x) for x in elements] == list(range(group.order))
    for a in elements[:: group.order // 5 + 1]:
        assert group.multiply(a, group.inverse(a)) == group.identity
        products = [elements[i] for i in group.right_table(a)]
        assert products == [group.multiply(x, a) for x in elements]


@pytest.mark.parametrize(
    "group",
    [
        Cyclic(1),
        DirectProduct(Cyclic(2), Cyclic(3), Cyclic(4)),
        Semidirect(3, 7, 2),
        Semidirect(4, 5, 3) * PermutationGroup([Perm([1, 0]), Perm([1, 2, 0])]),
        PermutationGroup([]),
        PermutationGroup([Perm([*range(1, 300), 0])]),
    ],
)
def test_tables_agree_with_products(group):
    check_group(group)


@seeded
@given(st.lists(plain_perms, max_size=3) | st.lists(signed_perms, max_size=3), signed_perms)
def test_a_permutation_group_is_the_closure(generators, other):
    closure = {Perm(())}
    while (larger := closure | {x * g for x in closure for g in generators}) != closure:
        closure = larger
    group = PermutationGroup(generators)
    assert set(group) == closure and (other in group) == (other in closure)
    check_group(group)


def test_a_large_group_has_its_order_without_a_listing():
    group = PermutationGroup([Perm([1, 0]), Perm([*range(1, 20), 0])])
    assert group.order == 2432902008176640000


def test_a_semidirect_product_must_be_associative():
    group = Semidirect(3, 7, 2)
    times = group.multiply
    assert all(
        times(times(x, y), z) == times(x, times(y, z)) for x, y, z in product(group, repeat=3)
    )
    with pytest.raises(Malformed, match="not a group"):
        Semidirect(3, 5, 2)
