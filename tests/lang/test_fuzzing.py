"""Any text ends in a value or a verdict: never in another exception, and never over budget."""

import json
import random as randomness
import re
from pathlib import Path

import pytest
from fuzzing import language_sentences, mutated

from certlang.families import make_problem
from certlang.interpreter import builtins, engine
from certlang.interpreter.program import evaluate_text, run_certificate
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Stop
from certlang.syntax.parse import parse_family

ROOT = Path(__file__).parents[2]
RUNS = [pytest.param(0, 300), pytest.param(1, 4000, marks=pytest.mark.slow)]
VALUES = {
    "n": "3",
    "big": "10^40",
    "half": "1/2",
    "root": "sqrt(2)",
    "e": "GF(9)(4)",
    "F": "GF(3)",
    "s": '"012"',
    "t": "(1, 2)",
    "v": "vec(1, 2)",
    "M": "[[1, 2], [3, 4]]",
    "S": "{0, 1, 5}",
    "d": "{1: 2}",
    "r": "0..11",
    "g": "(x for x in 0..2)",
    "P": "{0, 1}^2",
    "T": "[(x, x % 3) for x in 0..299]",
    "p": "cycles((0, 1))",
    "G": "cyclic(4)",
    "f": "lambda x: x",
    "nothing": "None",
    "empty": "[]",
}
BINDINGS = " ".join(f"{name} = {value}" for name, value in VALUES.items())


def ends_in_a_verdict(read, text):
    try:
        with Budget(0.05, 1 << 28) as budget:
            read(text)
    except Stop as stop:
        assert stop.code != "clock", text
        assert len(stop.message) < 1000, text
        json.dumps([stop.message, stop.hint])
    except Exception as error:
        error.add_note(text)
        raise
    assert budget.spent <= budget.limit


@pytest.mark.parametrize(("seed", "count"), RUNS)
def test_sentences_of_the_grammar(seed, count):
    sentences = language_sentences(randomness.Random(seed), [*VALUES])
    for _ in range(count):
        statements = " ".join(sentences.derive("_binding", 2) for _ in range(seed % 2))
        text = f"{BINDINGS} {statements} answer {sentences.derive('test', 3)}"
        ends_in_a_verdict(evaluate_text, text)


@pytest.mark.parametrize(("seed", "count"), RUNS)
def test_any_operation_on_any_values(seed, count, monkeypatch):
    monkeypatch.setattr(engine.switch, "least_sizes", (2,))
    random = randomness.Random(seed)
    shapes = [
        f"(? {symbol} ?)"
        for symbol in [
            "+",
            "-",
            "*",
            "/",
            "//",
            "%",
            "^",
            "@",
            "&",
            "|",
            "<<",
            ">>",
            "..",
            "<",
            "<=",
            "==",
            "in",
        ]
    ]
    shapes += ["-?", "~?", "(not ?)", "?[?]", "?[?:?]", "?(?)", "{?, ?}", "{?: ?}", "(*?, ?)"]
    shapes += ["[? for y in ?]", "{(y, ?) for y, z in ?}", "(? if ? else ?)", "(? or ?)"]

    def operation(depth):
        if not depth:
            return random.choice([*VALUES, "x", "x", "x", "w", "w", "2", "-1"])
        called = f"{random.choice(builtins.names())}({', '.join('?' * random.randint(1, 3))})"
        shape = random.choice([called, random.choice(shapes)])
        return re.sub(r"\?", lambda _: operation(random.randrange(depth)), shape)

    for _ in range(count):
        body, numbers = operation(2), random.choice(["0..5", "GF(5)", "{0, 1}^2"])
        used = " ".join(f"{k} = {v}" for k, v in VALUES.items() if re.search(rf"\b{k}\b", body))
        ends_in_a_verdict(
            evaluate_text, f"{used} answer [{body} for x in {numbers} for w in [(x, 1)]]"
        )


@pytest.mark.parametrize(("seed", "count"), RUNS)
def test_mutated_certificates_and_families(seed, count):
    random = randomness.Random(seed)
    golden = [path.read_text() for path in sorted(ROOT.glob("tests/golden/*.cert"))]
    certificates = [case for text in golden for case in text.split("\n---\n") if len(case) > 20]
    families = [path.read_text() for path in sorted(ROOT.glob("families/**/*.family"))[:20]]
    for _ in range(count):
        text = mutated(random.choice(certificates), random)
        ends_in_a_verdict(lambda text: run_certificate(text, make_problem), text)
    for family in families * (count // 100):
        ends_in_a_verdict(parse_family, mutated(family, random))
