"""The exported grammar, through llguidance's own matcher, byte by byte."""

import random

import pytest

import certlang
from certlang.examples import FOLDER
from certlang.families import BUILT_IN, family_class
from certlang.models.card import example_for
from certlang.syntax.parse import parse_certificate

llguidance = pytest.importorskip("llguidance")
TOKENIZER = llguidance.LLTokenizer("byte")
EXAMPLES = sorted(FOLDER.glob("*/*.cert"))


@pytest.fixture
def matcher(cli):
    def make(*options):
        status, grammar, _ = cli("grammar", *options)
        assert status == 0 and not llguidance.LLMatcher.validate_grammar(grammar)
        return llguidance.LLMatcher(TOKENIZER, grammar, log_level=0)

    return make


def accepts(matcher, text):
    matcher = matcher.deep_copy()
    return matcher.consume_tokens(list(text.encode())) and matcher.is_accepting()


def test_the_examples_are_admitted(matcher):
    texts = [path.read_text("utf-8") for path in EXAMPLES if path.stat().st_size < 5000]
    texts += [example_for(family_class(name)) for name in BUILT_IN]
    plain = matcher()
    assert len(texts) > 50 and [text for text in texts if not accepts(plain, text)] == []


@pytest.mark.parametrize(
    "text", ["", "x = 1", "answer 1 answer 2", "answer for", "if = 1 answer 1", "answer (1", "Hi."]
)
def test_what_the_parser_would_refuse_is_not_admitted(matcher, text):
    assert not accepts(matcher(), text)


def test_free_text_may_come_before_a_fenced_certificate_for_one_problem(matcher):
    fenced = matcher("--fenced", "--problem", "capset(d=2)")
    reply = "Take a `square`.\n```cert\nproblem capset(d=2)\nanswer {0, 1}^2\n```"
    assert accepts(fenced, reply) and not accepts(fenced, reply.replace("d=2", "d=3"))


PIECES = "answer expect if else in not or for lambda def return x e f 1 0 .5 .. "
PIECES += "( ) [ ] { } , : = + - * ' ;"


def test_whatever_is_admitted_parses(matcher):
    plain, choices, finished = matcher(), random.Random(0), 0
    for _ in range(300):
        walk, text = plain.deep_copy(), ""
        for piece in choices.choices([*PIECES.split(), " ", " ", " ", "\n", "answer "], k=150):
            if walk.validate_tokens(list(piece.encode())) == len(piece):
                walk.consume_tokens(list(piece.encode()))
                text += piece
                if walk.is_accepting():
                    finished += 1
                    assert parses(text), text
    assert finished > 100


def parses(text):
    try:
        return bool(parse_certificate(text))
    except certlang.Stop as stop:
        return stop.code != "syntax"
