"""Sumsets, cliques and comparator networks, against plain enumeration."""

from itertools import combinations, product
from random import Random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certlang.algebra import networks, sumsets
from certlang.interpreter.builtins import lookup
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Undecided
from certlang.runtime.jit import compiler
from certlang.values.packed import from_array, unpacked

seeded = settings(max_examples=60, derandomize=True, deadline=None)
integers = st.sampled_from([5, 300, 2**61, 2**70]).flatmap(
    lambda most: st.lists(st.integers(-most, most), max_size=12)
)


def assert_sizes(a, b):
    for left, right in ((a, b), (a, a)):
        assert lookup("sumset_size")(left, right) == len({x + y for x in left for y in right})
        found = lookup("difference_set_size")(left, right)
        assert found == len({x - y for x in left for y in right})


@seeded
@given(integers, integers, st.sampled_from([1, 6]))
def test_sumsets(a, b, scale):
    assert_sizes([scale * x for x in a], [scale * x for x in b])


@seeded
@given(integers | st.lists(st.integers(-5, 12), min_size=9, max_size=30), st.integers(2, 9))
def test_progressions(a, length):
    gaps = {y - x for x in a for y in a if x < y}
    runs = [{x + i * gap for i in range(length)} for x in set(a) for gap in gaps]
    for scale in (1, 10**6):
        found = lookup("count_progressions")([scale * x for x in a], length)
        assert found == sum(run <= set(a) for run in runs)


@pytest.mark.parametrize(("span", "by_product"), [(300, 0), (300, 1), (9000, 1), (1_500_000, 0)])
def test_larger_sumsets(monkeypatch, span, by_product):
    monkeypatch.setattr(sumsets, "_FEW_PAIRS", 0)
    monkeypatch.setattr(sumsets, "product_cost", lambda *_: 0 if by_product else 1 << 60)
    draw = Random(span).sample
    assert_sizes(draw(range(span), 250), draw(range(-span, 0), 200))


@seeded
@given(st.sets(st.integers(1, 700), max_size=20), st.sets(st.integers(1, 700), max_size=20))
def test_sums_by_words_across_windows(a, b):
    a, b = np.array(sorted({0, *a})), np.array(sorted({0, *b}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiler, "forced", False)
        patch.setattr(sumsets, "_WINDOW", 2)
        for other, flags in ((b, (0, 0)), (a, (1, 0)), (a[-1] - a[::-1], (0, 1))):
            expected = len(set(np.add.outer(a, other).flat))
            assert sumsets._count_by_words(a, other, 1, *map(bool, flags)) == expected


@seeded
@given(st.integers(0, 9), st.floats(0, 1), st.integers(0, 6), st.randoms(use_true_random=True))
def test_cliques(n, density, size, random):
    names = [(i % 2, str(i)) for i in range(n)]
    edges = {frozenset(pair) for pair in combinations(names, 2) if random.random() < density}
    given = [sorted(edge, reverse=len(edges) % 2) for edge in edges] * 2 + [[x, x] for x in names]

    def cliques(k):
        every = combinations(names, k)
        return [list(c) for c in every if edges.issuperset(map(frozenset, combinations(c, 2)))]

    assert lookup("count_cliques")(names * 2, given, size) == len(cliques(size))
    assert lookup("first_clique")(names, given, size) in (cliques(size) or [None])
    largest = lookup("largest_clique")(names, given)
    assert largest in cliques(len(largest)) and not cliques(len(largest) + 1)
    graph = nx.Graph(map(tuple, given))
    assert lookup("is_connected")(names, given) == (not n or nx.is_connected(graph))


@pytest.mark.parametrize("n", [63, 64, 65, 130])
def test_cliques_past_one_word(n):
    graph = nx.gnp_random_graph(n, 0.3, seed=n)
    edges = from_array(np.array(graph.edges) + 5, (tuple,))
    sizes = list(map(len, nx.enumerate_all_cliques(graph)))
    for size in (1, 3, 5):
        assert lookup("count_cliques")(range(5, n + 5), edges, size) == sizes.count(size)
    assert len(lookup("largest_clique")(range(5, n + 5), edges)) == max(sizes)


def test_a_hopeless_count_uses_up_the_budget():
    with Budget(0.05), pytest.raises(Undecided):
        evaluate_text("count_cliques(0..79, combinations(0..79, 2), 40)")


def passed(network, bits):
    bits = list(bits)
    for i, j in network:
        bits[i], bits[j] = min(bits[i], bits[j]), max(bits[i], bits[j])
    return tuple(bits)


@seeded
@given(st.integers(1, 7), st.sampled_from([0, 1 << 13]), st.randoms(use_true_random=True))
def test_networks(n, few, random):
    network = [(i, i + 1) for stop in range(n) for i in reversed(range(stop))]
    for _ in range(random.choice([0, 1, 1, 2, 9])):
        place = random.randrange(len(network) + 1)
        network[place : place + 2] = [(random.randrange(n), random.randrange(n))]
    outputs = {passed(network, bits) for bits in product((0, 1), repeat=n)}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(networks, "_FEW_VECTORS", few)
        patch.setattr(networks, "_TRIALS", 1)
        assert unpacked(lookup("network_outputs")(network, n)) == outputs
        found = lookup("unsorted_input")(network, n)
    unsorted = {bits for bits in outputs if list(bits) != sorted(bits)}
    assert passed(network, found) in unsorted if found else not unsorted


def test_a_wide_network_that_fails_on_one_input():
    network = [(i, i + 1) for stop in range(70) for i in reversed(range(stop))]
    with Budget(1):
        assert lookup("unsorted_input")(network, 70) is None
        assert lookup("unsorted_input")(network[:-1], 70) == (1,) * 69 + (0,)
        assert lookup("unsorted_input")([], 1000) is not None


@pytest.mark.parametrize(
    "call",
    [
        "sumset_size([1/2])",
        "count_progressions([1], 1)",
        "count_cliques(0..2, [(0, 3)], 2)",
        "count_cliques(0..2, [(0, 1, 2)], 2)",
        "is_connected([1, 2], [(1, 3), (2, 4)])",
        "unsorted_input([(0, -1)], 2)",
        "unsorted_input({(0, 1)}, 2)",
        "unsorted_input([{0, 1}], 2)",
    ],
)
def test_bad_arguments(call):
    with pytest.raises(Malformed):
        evaluate_text(call)
