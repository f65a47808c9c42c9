"""The budget alone stops each operation on huge operands, long before a hard cap would."""

from random import Random

import pytest
from bounds import huge_operands

import certlang
from certlang.interpreter import builtins


def test_every_built_in_is_given_huge_operands():
    assert [name for name in builtins.names() if not any(huge_operands.calls_of(name))] == []


@pytest.mark.parametrize("name", huge_operands.BINDINGS)
def test_the_budget_pays_for_each_operand(name):
    text = huge_operands.certificate(name).replace("10^6]", "1]")
    allowance = {"budget": huge_operands.SECONDS * 0.7, "memory": huge_operands.MEMORY}
    assert certlang.check(text, "lineq(a=1, b=1, n=10)", **allowance).valid


@pytest.mark.parametrize("count", [100, pytest.param(None, marks=pytest.mark.slow)])
def test_no_charge_is_missed(count):
    chosen = huge_operands.expressions()
    assert list(huge_operands.faults(Random(0).sample(chosen, count) if count else chosen)) == []
