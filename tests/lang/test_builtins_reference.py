import re
from pathlib import Path

import pytest

import certlang
from certlang.interpreter.builtins import lookup, lookup_method, names
from certlang.interpreter.builtins.catalogue import catalogue, describe, reference_page
from certlang.interpreter.program import evaluate_text
from certlang.runtime.budget import Budget
from certlang.values.containers import keyed

EXAMPLES = [example for entry in catalogue() for example in entry.examples]


@pytest.mark.parametrize(("source", "expected"), EXAMPLES)
def test_an_example_gives_its_value(source, expected):
    if re.match("valid|invalid", expected):
        verdict = certlang.check(source)
        assert f"{verdict.status} {verdict.objective}".startswith(expected)
        return
    with Budget(5):
        found, wanted = keyed([evaluate_text(source), evaluate_text(expected)], "testing")
        assert found == wanted


def test_every_built_in_is_described():
    assert [entry.name for entry in catalogue()] == names()
    for entry in catalogue():
        assert entry.name in entry.signature and entry.meaning and entry.examples, entry.name
    assert describe("print") is None and lookup("print") is None
    assert lookup_method("count") is lookup("count") and lookup_method("len") is None


def test_the_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "builtins.md"
    hint = "run: python -m certlang.interpreter.builtins.catalogue > docs/builtins.md"
    assert page.read_text(encoding="utf-8") == reference_page(), hint
