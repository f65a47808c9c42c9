"""Text that reads as Python must mean what it does there, or be refused; on rows and columns."""

import pytest

from certlang.interpreter.engine import columns
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed

M = "M = [[1, 0], [0, 1]]; T = transpose(M); answer "
D = "d = {i * 7 % 500: i for i in 0..499}; answer "
TRUE = [
    "{1: 2, 3: 4}.keys() == {1, 3} == {3: 0, 1: 0}.keys()",
    "{1: 2}.keys() <= {0: 1, 1: 0}.keys() and not {1: 2, 5: 1}.keys() <= {2: 1}.keys()",
    "{1: 2, 3: 4}.items() == {3: 4, 1: 2}.items() != {1: 2}.items()",
    "k = {2: 0, 1: 0}.keys(); answer [k] == [{1, 2}] and k in [{1, 2}] and k > {1}",
    "k = {2: 0, 1: 0}.keys(); answer k[0] == 2 and k[:1] == [2] and k + [3] == [2, 1, 3]",
    "k = {2: 0, 1: 0}.keys(); answer k & k == {1, 2} == k | k and k - {1} == {2}",
    D + "d.keys() == set(0..499) and sum(k * v for k, v in d.items()) > 0",
    "k = {2: 0, 1: 0}.keys(); answer sum(k == {1, i} for i in 0..500) == 1",
    "k = {2: 0, 1: 0}.keys(); answer sum(k >= {i} for i in 0..500) == 2",
    "next(x for x in 3..9) == 3 and next(iter([]), 7) == 7",
    "next(map(abs, (x for x in reversed([1, -2])))) == 2 and next(zip(*[[1], [2]])) == (1, 2)",
    "[next(y for y in 0..600 if y > x) for x in 0..300] == list(1..301)",
    "next(x) = 5; g = map(abs, [1]); iter = 2; answer next(g) + iter == 7",
    M + "T == M == T and not M @ M != M and [T] == [M] and {0: T} == {0: M}",
    M + "T in [M] and M in [T] and T in {M} and M in {T: 1} and T[0] in M and M[0] in T",
    M + "set(T) == set(M) and set(T) <= set(M) and not set(T) < set(M)",
    M + "M.count(T[0]) == 1 == M.index(T[1]) == {M: 1}.get(T, 0) == {M: 1}[T]",
    M + "T != [[1, 0], [0, 2]] and (1, 0) != [1, 0] and vec(1/2, sqrt(2)) == [1/2, sqrt(2)]",
    "sum(vec(i, 1) == [7, 1] for i in 0..500) == 1 == sum([i, 1] == vec(7, 1) for i in 0..500)",
    "sum(vec(i, 1) in {[7, 1]} for i in 0..500) == 1",
    "sum([i, 1] in [vec(7, 1)] for i in 0..500) == 1",
    "iterate(lambda x: 1, None, 3) == [None, 1, 1] and iterate(abs, 1, 0) == []",
]
REFUSED = [
    "{1: 2}.keys() == [1]",
    "[[1]] == [{1: 2}.keys()]",
    "{{1: 2}.keys()}",
    "k = {2: 0}.keys(); answer sum(k == [i] for i in 0..500)",
    "list(zip(*[iter([0, 1])] * 2))",
    'it = iter("abc"); answer all(c in it for c in "cba")',
    *(
        f"g = map(abs, [1, 2]); gs = [g]; f() = g; answer {use}"
        for use in (
            "next(iter(g))",
            "list(map(next, gs))",
            "next(*gs)",
            "[next(x for x in g) for _ in range(300)]",
            "next(f())",
            "next({1: g}.get(1))",
            "next(zip(*gs))",
            "next(x for h in gs for x in h)",
            "g.next()",
        )
    ),
    M + "distinct([M, T])",
    *(M + use for use in ("{M, T}", "counts([M, T])", "set(M) | set(T)")),
    "indicator({3}, 3)",
    "indicator({-1}, 3)",
    "supported_on([{0}, {2}], 2)",
    "valuation(1/2, 2)",
    "valuation(5, 5/2)",
]


@pytest.fixture(params=["off", "always"])
def engine(request):
    with Budget(), columns(request.param):
        yield


@pytest.mark.parametrize("text", TRUE)
def test_it_holds(engine, text):
    assert evaluate_text(text) is True


@pytest.mark.parametrize("text", REFUSED)
def test_it_is_refused(engine, text):
    with pytest.raises(Malformed):
        evaluate_text(text)
