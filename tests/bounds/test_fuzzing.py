"""Odd input ends in a short verdict within the budget. `pytest -m slow` tries much more."""

import json
from itertools import islice
from random import Random

import pytest
from bounds.inputs import READERS

from certlang.render import verdict_text
from certlang.runtime.budget import STEPS_PER_SECOND

SECONDS = 0.02


@pytest.mark.parametrize("count", [250, pytest.param(2500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("reader", READERS, ids=lambda reader: reader.__name__)
def test_odd_input_gets_a_verdict(reader, count):
    statuses = set()
    for text, decide in islice(reader(Random(count)), count):
        try:
            verdict = decide(budget=SECONDS, memory=1 << 26)
            json.dumps([verdict.to_json(), verdict_text(verdict, explain=True)])
            assert verdict.steps <= SECONDS * STEPS_PER_SECOND and verdict.code != "clock"
            assert len(verdict.message) < 1500 and "machine ran out" not in verdict.message
        except Exception as error:
            error.add_note(text[:2000])
            raise
        statuses.add(verdict.status)
    assert statuses >= {"valid", "malformed"}
