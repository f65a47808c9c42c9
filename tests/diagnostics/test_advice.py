import pickle
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import certlang
from certlang import advice
from certlang.api import make_budget
from certlang.prove import judge
from certlang.render import verdict_text
from certlang.runtime.budget import DEFAULT_MEMORY
from certlang.sources import load
from certlang.syntax.tokens import tokens

UNION = 'problem capset(d=2) A = {"00", "01"} B = {"02", "11"} answer A | B'
SOURCES = [
    case.partition("\n~~~\n")[0]
    for name in ("slips", "origins")
    for case in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").split("\n---\n")
]


def test_a_loop_that_reads_no_message_pays_for_no_advice(monkeypatch):
    calls = []
    monkeypatch.setattr(advice, "advise", lambda *arguments: calls.append(arguments))
    verdict = certlang.check(UNION)
    assert (verdict.status, verdict.code, verdict.objective) == ("invalid", "line", None)
    assert not calls
    assert verdict.message and verdict.hint and verdict.witness and len(calls) == 1


@pytest.mark.parametrize("copy", [replace, lambda verdict: pickle.loads(pickle.dumps(verdict))])
def test_a_copy_has_the_advice(copy):
    assert copy(certlang.check(UNION)).witness["origins"] == [{"union": None, "terms": [1, 2, 1]}]


def test_advice_stops_at_a_tenth_of_the_budget():
    slow = UNION.replace("answer", "n = sum(x^2 % 7 for x in 1..10^5) answer")
    seconds = certlang.check(slow).steps / 1e9
    assert "come from" in certlang.check(slow, budget=20 * seconds).message
    tight = certlang.check(slow, budget=2 * seconds)
    assert tight.status == "invalid" and "come from" not in tight.message


def test_without_rules_no_form_is_suggested():
    assert "--no-rules" in certlang.check("problem capset(d=60) answer {0, 1}^60", rules=False).hint


@settings(max_examples=300)
@given(st.sampled_from(SOURCES), st.data())
def test_advice_on_a_damaged_text_changes_only_words(source, data):
    spans = [token for _, token in tokens(source)]
    old, new = data.draw(st.sampled_from(spans)), data.draw(st.sampled_from(spans))
    text = source[: old.start] + new.text + source[old.stop :]
    plain = judge(lambda: load(text), make_budget(0.05, DEFAULT_MEMORY))
    advised = certlang.check(text, budget=0.05)
    assert verdict_text(advised).startswith(plain.status)
    assert advised.code == plain.code and advised.message.startswith(plain.message)
