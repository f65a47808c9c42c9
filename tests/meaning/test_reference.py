"""The reference itself is held to the manual's examples and to known traps."""

import re
import sys
from fractions import Fraction
from pathlib import Path
from types import FunctionType

import pytest
from meaning.reference.interpreter import judge, value_of

HERE = Path(__file__).parent
DOCS = HERE.parents[1] / "docs"
PROBE = "problem lineq(a=1, b=1, n=9)\nanswer "


def test_it_imports_nothing_of_the_product():
    for path in [*HERE.glob("reference/*.py"), HERE / "syntax.py"]:
        imported = set(re.findall(r"^ *(?:from|import) (\w+)", path.read_text(), re.MULTILINE))
        assert imported <= {"meaning", *sys.stdlib_module_names}, path


def test_it_gives_the_values_of_the_examples_of_built_ins():
    compared = 0
    for expression, wanted in re.findall(
        r"^(.*)  #=> (.*)", (DOCS / "builtins.md").read_text(), re.M
    ):
        found, wanted = value_of(expression), value_of(wanted)
        if found is not None and wanted is not None and type(found) is not FunctionType:
            assert found == wanted, expression
            compared += 1
    assert compared > 40


def test_it_gives_the_verdicts_of_the_examples_of_families():
    compared = 0
    for page in DOCS.glob("families/*.md"):
        for text, objective in re.findall(r"(problem [^`]*?)#=> valid (\S+)", page.read_text()):
            if (outcome := judge(text)).status != "unspecified":
                assert outcome[:2] == ("valid", Fraction(objective)), text
                compared += 1
    assert compared > 8


@pytest.mark.parametrize(
    ("text", "status", "objective"),
    [
        ("problem kissing(d=4)\nanswer kronecker([[[0, 1], [1, 0]]] * 9)", "senseless", None),
        (
            "problem degdiam(d=2, k=1)\nanswer {('a', 0), (0, 1), (1, 10)} - {5} * {6}",
            "senseless",
            None,
        ),
        ("problem degdiam(d=2, k=2)\nanswer cayley(cyclic(3), [1]) - {(1, 0)}", "valid", 3),
        (
            "problem schur(k=2)\nanswer [filter(lambda x: x % 2 == c, 1..9) for c in 0..1]",
            "invalid",
            None,
        ),
        ("problem swiss_2024_12_selection()\nanswer lambda n: n + 1 + 0^(11 - n)", "invalid", None),
        (PROBE + "1..len({{0, 1}^13, {0, 1}^13})", "valid", 1),
        (PROBE + "{2^(1/3) * 4^(1/3), 1, 3} & 1..n", "invalid", None),
        (PROBE + "prod((-1 for _ in 1..100), start=[1])", "valid", 0),
        (PROBE + "{1, 2} if distinct(template([0], 3, [-1, 0], [[1]])) else {1}", "valid", 1),
    ],
)
def test_it_knows_the_traps(text, status, objective):
    assert judge(text)[:2] == (status, objective)
