from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from set_oracle import Words, assert_sound, is_progression, randoms

import certlang
from certlang.algebra.fields import field
from certlang.algebra.quadratic import square_root

SPACES = [(3, 1), (3, 2), (3, 3), (3, 4), (5, 1), (5, 2), (5, 3), (7, 2), (9, 1), (9, 2), (27, 1)]


@pytest.fixture(scope="module")
def galois():
    return pytest.importorskip("galois")


def random_function(rng, galois, order, count, outputs):
    """A function's text, every point of its space, and its values there as galois finds them."""
    over = galois.GF(order, compile="python-calculate")
    space = over(list(product(range(order), repeat=count)))
    factors = [*space.T, over.Ones(len(space))]
    names = [*(f"x{i}" for i in range(count)), "1"]
    texts, values, density = [], [], rng.choice([0.4, 0.8, 1])
    for _ in range(outputs):
        text, value = "F(0)", over.Zeros(len(space))
        for i, j in combinations_with_replacement(range(count + 1), 2):
            if rng.random() < density:
                number = rng.randrange(order)
                text += f" + F({number}) * {names[i]} * {names[j]}"
                value = value + over(number) * factors[i] * factors[j]
        texts.append(text)
        values.append(value)
    header = f"F = GF({order}); Q({', '.join(names[:-1])}) = ({', '.join(texts)})\n"
    return header, space, np.stack(values, axis=1)


def compare(text, points, rule):
    """Compare with these rows of elements, written with the constant coefficient first."""
    over = type(points)
    width = points.shape[1] * over.degree
    words = set(map(tuple, points.vector()[..., ::-1].reshape(-1, width).tolist()))
    family = Words("apfree_q", over.characteristic)
    verdict = assert_sound(text, family.problem(width), family, words)
    assert not (verdict.valid and words and rule) or verdict.proof.rule == rule


@given(rng=randoms, space=st.sampled_from(SPACES), outputs=st.integers(1, 3))
def test_paraboloids_agree_with_galois(galois, rng, space, outputs):
    header, points, values = random_function(rng, galois, *space, outputs)
    compare(header + "answer paraboloid(Q, over=F)", np.hstack([points, values]), "paraboloid")


@pytest.mark.parametrize("outputs", [1, 2])
@given(rng=randoms, space=st.sampled_from([*SPACES, (7, 3)]))
def test_quadrics_agree_with_galois(galois, outputs, rng, space):
    header, points, values = random_function(rng, galois, *space, outputs)
    zeros = points[(values == 0).all(axis=1)]
    compare(header + "answer quadric(Q, over=F)", zeros, "quadric" * (outputs == 1))


@pytest.mark.parametrize("order", [3, 9, 17, 25, 27, 81, 97])
def test_square_roots(order):
    squares = {x * x for x in field(order)}
    for element in field(order):
        root = square_root(element)
        assert root * root == element if element in squares else root is None


@pytest.mark.parametrize(
    ("q", "n", "answer"),
    [
        (3, 60, "paraboloid(lambda x, y: x^2 + y^2, over=GF(3^20))"),
        (3, 40, "paraboloid(lambda x, y, z: x^2 + y^2 + z^2 + x, over=GF(3^10))"),
        (2**89 - 1, 3, "quadric(lambda x, y, z: x^2 + y^2 - z^2 - 1, over=GF(q))"),
        (10007, 5, "quadric(lambda a, b, c, d, e: a^2 + b^2 + c^2 + d*e - 1, over=GF(q))"),
        (3, 61, "quadric(lambda x, y, z: x^2 - primitive(GF(3^20)) * y^2 - z, GF(3^20)) * (0..2)"),
    ],
)
def test_witnesses_in_huge_sets(q, n, answer):
    verdict = certlang.check(f"answer {answer}", f"apfree_q(q={q}, n={n})", budget=5)
    assert is_progression(q, *map(tuple, verdict.witness["points"]))


@pytest.mark.parametrize(
    ("problem", "answer", "status"),
    [
        ("capset(d=3)", "paraboloid(lambda x, y: x*y if x == 1 else x^2 + y^2, GF(3))", "invalid"),
        ("capset(d=2)", "quadric(lambda x, y: x if y == 0 else 1, GF(3))", "valid"),
        ("apfree_q(q=5, n=2)", "paraboloid(lambda x: x^3, GF(5))", "invalid"),
        ("apfree_q(q=2, n=6)", "paraboloid(lambda x, y: x*y, GF(4))", "valid"),
        ("capset(d=3)", "quadric(lambda x, y, z: (x*y, x), GF(3))", "invalid"),
    ],
    ids=["branch", "branch in a quadric", "cubic", "even order", "shared direction"],
)
def test_failed_hypotheses_leave_it_to_expansion(problem, answer, status):
    assert certlang.check(f"answer {answer}", problem).status == status
