"""The helpers that the family files share do what their examples say."""

import pytest

from certlang.interpreter import prelude
from certlang.interpreter.builtins.catalogue import describe
from certlang.interpreter.program import evaluate_text

ENTRIES = filter(None, map(describe, prelude.sources()))


@pytest.mark.parametrize(("call", "value"), [pair for entry in ENTRIES for pair in entry.examples])
def test_the_examples_of_the_prelude(call, value):
    assert evaluate_text(f"({call}) == ({value})") is True
