from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang import check
from certlang.algebra.groups import Cyclic, DirectProduct, Semidirect
from certlang.algebra.maps import Perm
from certlang.algebra.permutation_groups import PermutationGroup
from certlang.expanders.graphs.lift import cayley, lift
from certlang.families.degdiam import DegDiam
from certlang.values.text import jsonable

GROUPS = [
    Cyclic(1),
    Cyclic(2),
    Cyclic(6),
    DirectProduct(Cyclic(2), Cyclic(4)),
    Semidirect(3, 7, 2),
    PermutationGroup([Perm([1, 0]), Perm([1, 2, 0])]),
]


def ball(around, source, radius):
    found = {source}
    for _ in range(radius):
        found = found.union(*(around[u] for u in found))
    return found


@settings(max_examples=3 * settings().max_examples)
@given(st.data(), st.sampled_from(GROUPS), st.integers(2, 6), st.integers(1, 6))
def test_lifts_agree_with_the_definition(data, group, d, k):
    ends = st.sampled_from("abc"[: data.draw(st.integers(1, 3))])
    darts = data.draw(st.lists(st.tuples(ends, ends, st.sampled_from(list(group))), max_size=5))
    around = defaultdict(set)
    for u, v, a in darts:
        for x in group:
            tail, head = (str(jsonable(end)) for end in ((u, x), (v, group.multiply(x, a))))
            if tail != head:
                around[tail].add(head)
                around[head].add(tail)
    valid = all(len(around[u]) <= d and len(ball(around, u, k)) == len(around) for u in around)
    form = lift(group, darts)
    assert form.size() == len(list(form)) == sum(map(len, around.values())) // 2
    for rules in True, False:
        verdict = check(form, DegDiam(d, k), rules=rules)
        assert verdict.status == ("valid" if valid else "invalid")
        if valid:
            assert verdict.objective == len(around)
            assert verdict.proof.rule == ("voltage graph" if rules else "expansion")
        elif verdict.code == "degree":
            others = {str(head) for _, head in verdict.witness["points"]}
            assert len(others) > d and others <= around[str(verdict.witness["vertex"])]
        else:
            u, v = map(str, verdict.witness["vertices"])
            assert u in around and v in around and v not in ball(around, u, k)


@pytest.mark.parametrize("order", [1, 1001])
def test_every_fibre_is_searched(order):
    # From the middle of the path, everything is a step nearer than from its ends.
    path = lift(Cyclic(order), [(1, 0, 0), (1, 2, 0), (1, 1, 1 % order)])
    assert check(path, DegDiam(4, order // 2 + 2)).objective == 3 * order
    assert check(path, DegDiam(4, order // 2 + 1)).code == "diameter"


def test_an_involution_adds_one_to_the_degree():
    assert check(cayley(Cyclic(8), [1, 7, 4, 0]), DegDiam(3, 2)).objective == 8
    assert check(cayley(Cyclic(8), [1, 3]), DegDiam(3, 2)).code == "degree"


def test_generators_that_do_not_generate():
    assert check(cayley(Cyclic(26), [2, 10]), DegDiam(4, 2)).code == "disconnected"


def test_a_graph_too_large_to_list_is_refuted_or_refused_at_once():
    form = cayley(Cyclic(10**40), [1, 3])
    assert check(form, DegDiam(4, 2), budget=1).witness["vertices"] == [0, 5]
    assert check(form, DegDiam(3, 10**40), budget=1).code == "degree"
    assert check(form, DegDiam(4, 10**40), budget=1).status == "undecided"
