"""Any built-in, on huge or wrongly typed arguments, gives a value or a verdict, and soon."""

import inspect
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from certlang.interpreter.builtins import TOPICS, lookup
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Stop
from certlang.values.containers import iterate
from certlang.values.text import show
from certlang.values.types import Dict, List, Set, Stream, Vec

NAMES = [
    name
    for topic, names in TOPICS.items()
    for name in names.split()
    if topic not in ("forms", "formulas") and name != "pi"
]


@pytest.fixture(scope="module")
def awkward():
    doubled = 0
    for _ in range(60):
        doubled = (doubled, doubled)
    huge, nine = 3**200_000, lookup("GF")(9)
    return [
        *(0, 1, -1, 2, True, 10**9, 10**30, huge, -huge, Fraction(1, 3), Fraction(huge, 2**99)),
        *(None, "", "01", "x?", "1" * 10**6, (), (0, 1), Vec((1, 0)), doubled, List([huge] * 1000)),
        *(List([(1, 2), (3,)]), List([(1, 2), (3, 4)]), List([None, "a", 1]), Set({1, "a"})),
        *(Dict({1: 2}), range(10**30), range(3), Stream(lambda: iter(range(10**30)))),
        *(nine, nine(5), List([(nine(5), lookup("sqrt")(2))]), lookup("sqrt")(2), lookup("pi")),
        *(
            lookup("cycles")((0, 1)),
            lookup("cyclic")(10**30),
            *map(evaluate_text, ("abs", "divmod")),
        ),
    ]


def argument_lists(function, values, most):
    random = Random(function.__name__)
    parameters = inspect.signature(function).parameters.values()
    keywords = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
    for count in range(4):
        with suppress(TypeError):
            inspect.signature(function).bind(*range(count))
            choices = list(product(range(len(values)), repeat=count))
            for choice in random.sample(choices, min(len(choices), most)):
                arguments = [values[i] for i in choice]
                yield arguments, {}
                if keywords:
                    yield arguments, {random.choice(keywords): random.choice(values)}


@pytest.mark.parametrize("most", [40, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", NAMES)
def test_ends_in_a_value_or_a_verdict(name, most, awkward):
    function = evaluate_text(name)
    for arguments, named in argument_lists(lookup(name), awkward, most):
        try:
            with Budget(0.001, memory=1 << 26):
                result = function(*arguments, **named)
                for _ in iterate(result) if isinstance(result, Stream) else ():
                    pass
        except Stop as stop:
            assert stop.code != "clock" and len(stop.message) < 500, show(arguments, 300)
        except Exception as error:  # the arguments are too large for pytest to print
            raise pytest.fail.Exception(
                f"{show(arguments, 300)} {show(named)}: {error!r}", False
            ) from None
