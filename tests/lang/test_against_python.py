"""What looks like Python means what it means in Python, and columns change nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lang.expressions import (
    CERTLANG,
    DATA,
    EXTREMES,
    FLOATS,
    PYTHON,
    comprehension,
    expression,
    in_certlang,
    in_python,
    mixed_comprehension,
    untyped,
)

from certlang.interpreter.comprehensions import Generated

pytestmark = pytest.mark.filterwarnings(
    "ignore::SyntaxWarning", "ignore:invalid escape", "error::RuntimeWarning"
)
randoms = st.randoms(use_true_random=True)
many = settings(max_examples=3 * settings().max_examples)


def agrees_with_python(text):
    ours = in_certlang(text, columns=False)
    assert ("error" if ours[0] == "error" else ours) == in_python(text), text


@many
@given(randoms, st.sampled_from(["int", "bool", "tuple"]))
def test_expressions(random, kind):
    agrees_with_python(expression(kind, random, PYTHON, 3))


@many
@given(randoms)
def test_comprehensions(random):
    agrees_with_python(comprehension(random, PYTHON))


@many
@given(randoms)
def test_precedence(random):
    between = ["+", "-", "*", "//", "%", "&", "|", ">>", "<", "==", "and", "or", "if 0 else"]
    text = random.choice(["", "not "]) + "5"
    for _ in range(5):
        text += f" {random.choice(between)} {random.choice(['', '', '-', '~'])}"
        text += random.choice(["0", "1", "3", "7", "2 ** 2 ** 1", "(6, 4)[1]"])
    agrees_with_python(text)


@many
@given(randoms, st.sampled_from([5, 7, 8, 9]), st.sampled_from([7, 50, 1 << 15]))
def test_columns_give_the_values_and_the_errors_of_single_rows(random, order, chunk):
    text = f"F = GF({order}) answer {comprehension(random, CERTLANG)}"
    assert in_certlang(text, columns=True, chunk=chunk) == in_certlang(text, columns=False), text


@many
@given(randoms, st.sampled_from([5, 8]), st.sampled_from(["0..4", "1..4", "[2, 2]", "[0, 0]"]))
def test_columns_refuse_what_single_rows_refuse(random, order, numbers):
    for depth in (1, 2, 3):
        text = f"F = GF({order}) answer [{untyped(random, depth)} for x in {numbers}]"
        wide, single = (repr(in_certlang(text, columns=on)[:2]) for on in (True, False))
        assert wide == single or " object at " in single, text


@many
@given(randoms, st.sampled_from([FLOATS, FLOATS, EXTREMES]), st.sampled_from([5, 1 << 15]))
def test_real_numbers_and_words_on_columns(random, floats, chunk):
    text = f"{DATA} answer {mixed_comprehension(random)}"
    single = in_certlang(text, columns=False, floats=floats, seconds=0.05)
    if single[0] != "error" or single[1] not in ("steps", "unproved", "real-size"):
        assert in_certlang(text, columns=True, chunk=chunk, floats=floats) == single, text


@pytest.mark.parametrize("name", ["weight", "support"])
def test_a_set_is_no_vector_on_columns(name):
    assert in_certlang(f"[{name}({{x, 9}}) for x in 0..4]", columns=True)[1] == "wrong-type"


@pytest.mark.parametrize(
    "text",
    [
        "0x_ff + 0b101 + 0o17 + 1_000",
        r"""'a\tb' "c\x41\u00e9\q" r'\n' '''d"'e'''""",
        "'abcdef'[1::2] + 'xy' * 2",
        "['b' in 'abc', 'a' < 'b', [1] == (1,), range(2) == [0, 1], None is not None]",
        "[(a, b, c) for a, *b, c in ['abcd', (1, 2)]]",
        "[x for (x, _), [y] in [((1, 2), [3])] if y]",
        "list(({1: 2} | {1: 3, 4: 5}).items())",
        "(lambda a, b=2, *c, d=4: (a, b, c, d))(1, *[5, 6], d=7)",
        "[{1, 2} < {1, 2, 3}, {1} <= {2}, {1, 2} & {2}, {1} | {3}, {1, 2} - {1}]",
        "any(1 // x for x in [1, 0])",
        "1 < 0 < 1 // 0",
        "[range(10 ** 30)[-1], 10 ** 29 in range(10 ** 30), 'a' in range(10)]",
        "[0, 1] * -1 + [2] * True",
        "(1, 2) + [3]",
        "{1, 2}[0]",
        "1 << -1",
        "list(range(5, None, 2))",
        "0 ** -1",
        "(lambda a: a)(1, a=2)",
    ],
)
def test_corners_of_python(text):
    agrees_with_python(text)


@pytest.mark.parametrize(
    "text",
    [
        "sum(x * y % 11 for x in range(40) for y in range(x))",
        "{(x, y, (x * x + y ** 2) % 7) for x, y in product(range(20), repeat=2) if x != y}",
        "[p for p in range(2, 900) if all(p % d for d in range(2, isqrt(p) + 1))]",
        "[4096 // x if x else -1 for x in range(300)]",
        "max((c - a, b) for a, b, c in combinations(range(12), 3))",
        "sum(all(p[i] != i for i in range(6)) for p in permutations(range(6)))",
        "[(lambda f: f(f, n))(lambda f, n: n and n + f(f, n // 2)) for n in range(200)]",
        "sum(y for y in map(lambda x: x * x, range(500)) if y % 3 in {0, 2})",
        "[{a, b} for a in range(9) for b in range(9) if len({a, b} & {1, 2, 3}) == 1]",
        "[(x ** 32 + y ** 32) % 31 for x in range(31) for y in range(31) if x ** 20 != 2 ** 80]",
        "sum(x * 2 ** 52 for x in range(1000))",
        "[max((d for d in range(2, 9) if n % d == 0), key=abs, default=0) for n in range(50)]",
        "[sorted(v, key=lambda x: x % 2, reverse=True) for v in product(range(4), repeat=3)]",
        "[prod(filter(lambda p: n % p == 0, (2, 3, 5))) * pow(n, -1, 61) for n in range(1, 61)]",
        "[t for n in range(7) for t in chain(combinations(range(n), 2), product(range(n), [4]))]",
        "[p for p in permutations(range(6)) if len({p[i] - i for i in range(6)}) == 6]",
        "{tuple(i for i in range(7) if m >> i & 1) for m in range(128)}",
        "{min(v[i:] + v[:i] for i in range(5)) for v in product(range(3), repeat=5)}",
        "[v for v in product(range(3), repeat=4) if any(v) and [x for x in v if x][0] == 1]",
        "[len(a & b) for a, b in combinations([{-1, 70}, {70}, {3, 70, 99}, set()], 2)]",
        "[(u, w) for u in [[1, 2], [], [0]] for v in u for w in [[1], [0, 2], []][v] if w in u]",
        "[{i * i: i for i in range(9)}.get(x, -1) for x in range(70)]",
        "[sum(a > b for a, b in combinations(p, 2)) + p.index(0) for p in permutations(range(5))]",
    ],
)
def test_common_shapes_never_leave_columns(text, monkeypatch):
    monkeypatch.delattr(Generated, "passing")
    assert in_certlang(text, columns=True) == in_python(text)


@pytest.mark.parametrize("start", ["False", "x < 9"])
def test_an_empty_sum_keeps_its_start_on_columns(start):
    text = f"[sum(range(x % 3), {start}) for x in range(6)]"
    assert in_certlang(text, columns=True) == in_python(text)


def test_a_later_element_does_not_hide_an_error():
    inner = "any(1 // (4 - b) + a > x for a in range(9) for b in [0, 1, True, 2, 4])"
    assert in_certlang(f"[{inner} for x in range(3)]", columns=True)[1] == "division-by-zero"


@pytest.mark.parametrize("bits", [7, 15, 16, 31, 32, 61, 62, 63, 64])
@pytest.mark.parametrize(
    "body", ["x + x", "x * x", "-x - 2", "x % 3", "x // -1", "abs(x) << 1", "(x > 0) < 2 ** 63"]
)
def test_columns_at_the_edge_of_each_width(bits, body):
    edge = 2**bits
    for numbers in (f"range({edge - 4}, {edge + 2})", f"range({-edge - 2}, {4 - edge})"):
        text = f"[{body} for x in {numbers}]"
        assert in_certlang(text, columns=True, chunk=2) == in_python(text)
