"""An answer is never put in an order, or read in a way, that its author did not write."""

import pytest

import certlang
from certlang.runtime.errors import FamilyFault

MANY = ", ".join(f"{{{i + 1}, {i}}}" for i in range(3000))
CASES = [
    ("matrix[int, 2, 2]", "{(4, 1), (2, 3)}", "malformed"),
    ("matrix[int, 3000, 2]", "{(i, 1) for i in range(3000)}", "malformed"),
    ("matrix[int, 2, 2]", "[{4, 1}, {2, 3}]", "malformed"),
    ("matrix[int, 2, 2]", "[(4, 1), vec(2, 3)]", "valid"),
    ("permutation[3]", "{1, 2, 0}", "malformed"),
    ("permutation[3]", "0..2", "valid"),
    ("list[int, 3]", "{3, 2, 1}", "valid"),
    ("list[list[int]]", f"[{MANY}]", "malformed"),
    ("list[tuple[int, int]]", f"[{MANY}]", "malformed"),
    ("list[tuple[int, int]]", "[{i + 1, i} for i in 0..3000]", "malformed"),
    ("list[set[int]]", f"[{MANY}]", "valid"),
    ("tuple[list[int], int]", "({2, 1}, 3)", "malformed"),
    ("tuple[list[int], list[int]]", "{0} * {1, 2}", "malformed"),
    ("sign_matrix[2, 2]", "[{1, -1}, {1, -1}]", "malformed"),
    ("sign_matrix[2, 2]", '{"++", "+-"}', "malformed"),
    ("sign_matrix[3000, 2]", "[" + "{1, -1}, " * 3000 + "]", "malformed"),
    ("graph[4]", "{{0, 1}, {1, 2}}", "valid"),
    ("graph[4]", "[(0, 1), (1, 0), (1, 2), (2, 1)]", "valid"),
    ("graph[4]", "[(0, 1), (1, 0), (1, 2)]", "invalid"),
    ("graph[4]", "[(0, 1), (0, 1)]", "invalid"),
    ('word["01"]', "0b1010", "malformed"),
    ("formula[x]", "sqrt(2)", "valid"),
]


@pytest.mark.parametrize(("kind", "answer", "status"), CASES, ids=lambda text: text[:30])
def test_the_answer_is_read_as_written(declare, kind, answer, status):
    declare(f"family f(n=3)\ngiven A: {kind}\n")
    assert certlang.check(f"problem f()\nanswer {answer}").status == status


@pytest.mark.parametrize("kind", ["matrix[int, n, n]", "graph[n]"])
@pytest.mark.parametrize("n", [3, 40])
def test_a_computed_matrix_equals_a_given_one(declare, kind, n):
    declare(f"family f(n)\ngiven M: {kind}\nrequire transpose(M) == M\n")
    answer = "[[int(i != j) for j in range(n)] for i in range(n)]"
    assert certlang.check(f"problem f(n={n})\nanswer {answer}").status == "valid"


def test_a_name_of_the_file_is_never_taken_for_a_built_in(declare):
    text = "given S: set[1..9]\nA = sum(map(lambda v: bit_count(v), S))\nbit_count(v) = 100\n"
    with pytest.raises(FamilyFault, match="`bit_count` is used before it is bound"):
        declare(f"family f(n=3)\n{text}maximize A\n")
