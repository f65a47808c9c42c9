"""Whatever a function does to its unknowns, the traced polynomial has the function's values."""

from itertools import product

import pytest

import certlang
from certlang.interpreter import builtins

UNKNOWNS = ["x", "(x, 0)", "[x, 1, x]", "vec(y, x)", "[(x, y), (y, x)]"]
CONSTANTS = ["2", "F", "F(1)", "F((1, 0))", "list(F)", "(0..2)", "F^2", "cyclic(3)", "{1: 2}"]
OPERATORS = ["+", "-", "*", "/", "//", "%", "^", "@", "&", "|", "==", "!=", "<", ">=", "in", "and"]
CALLS = [
    *(f"{{}} {operator} {{}}" for operator in OPERATORS),
    "{}[{}]",
    "len([t for t in {} if t != {}])",
    "sum(t % 3 == {} for t in [*{}] * 9)",
    *(pytest.param(f"{name}({{}}, {{}})", marks=pytest.mark.slow) for name in builtins.names()),
    *(pytest.param(f"{name}({{}})", marks=pytest.mark.slow) for name in builtins.names()),
]
CERTIFICATE = """
    problem capset(d=1)
    F = GF(3)
    Q(x, y) = y + {}
    answer {{0}}
    expect int(set(paraboloid(Q, F)) == set({{(x, y, Q(x, y)) for x, y in F^2}}^1))
"""


@pytest.mark.parametrize("call", CALLS)
def test_a_trace_is_never_misled(call):
    pairs = [*product(UNKNOWNS[:2], CONSTANTS), *product(UNKNOWNS, UNKNOWNS[:1])]
    for pair, reading in product(pairs, ["({})", "(1 if {} else 0)"]):
        for arguments in pair, pair[::-1]:
            text = CERTIFICATE.format(reading.format(call.format(*arguments)))
            assert certlang.check(text, budget=1).status != "invalid", text
