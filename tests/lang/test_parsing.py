import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lang.expressions import CERTLANG, comprehension, typed

from certlang.interpreter.program import evaluate_text
from certlang.interpreter.scope import Scope
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed, Stop
from certlang.syntax import long_literals, tables, tree
from certlang.syntax.parse import parse_certificate, parse_expression, parse_family
from certlang.syntax.tokens import TABLES, comments
from certlang.values.packed import PackedRows

ROOT = Path(__file__).parents[2]
SAMPLE = """# A comment comes first.
problem capset(d=2)
def f(x, *rest, k=0.5):
    '''Text with # in it.'''
    a, *b = x, .25, 1e3; g(y) = y^-1
    return a if not k else [i for i in 0..4 if i not in b][::2]
answer = {(x, "0" '1') for x in GF(3)}.union({}) # and last
expect >= 0x1F
"""


def test_the_shipped_tables_are_those_of_the_grammar():
    assert json.loads(json.dumps(tables.build())) == TABLES


@pytest.fixture(scope="module")
def llguidance_accepts():
    llguidance = pytest.importorskip("llguidance")
    grammar = (tables.FOLDER / "certlang.lark").read_text()
    tokenizer = llguidance.LLTokenizer("byte")
    fresh = llguidance.LLMatcher(tokenizer, llguidance.LLMatcher.grammar_from_lark(grammar))
    assert not fresh.is_error(), fresh.get_error()

    def accepts(text):
        matcher = fresh.deep_copy()
        return matcher.consume_tokens(list(text.encode())) and matcher.is_accepting()

    return accepts


def test_llguidance_reads_every_example(llguidance_accepts):
    examples = [path.read_text() for path in sorted(ROOT.glob("examples/**/*.cert"))]
    for text in [SAMPLE, *examples]:
        assert len(text) > 4000 or llguidance_accepts(text), text
    assert not llguidance_accepts("answer {0012}")
    assert not llguidance_accepts("for x in X: answer x")


def test_llguidance_reads_the_acceptance_certificates(llguidance_accepts, shared):
    for path in sorted(shared.glob("acceptance/*.cert")):
        assert path.stat().st_size > 4000 or llguidance_accepts(path.read_text()), path.name


def test_spans_and_comments():
    statements = parse_certificate(SAMPLE)
    texts = {SAMPLE[n.start : n.stop] for statement in statements for n in tree.walk(statement)}
    assert {"problem capset(d=2)", "k=0.5", "*b", "y^-1", "0..4", "::2", "expect >= 0x1F"} <= texts
    assert [SAMPLE[a:b] for _, a, b in comments(SAMPLE)] == [
        "# A comment comes first.",
        "# and last",
    ]


@pytest.mark.parametrize("change", [("\n", "\r\n"), ("    ", "\t"), ("# A", "\ufeff# A")])
def test_layout_carries_no_meaning(change):
    assert repr(parse_certificate(SAMPLE.replace(*change))) == repr(parse_certificate(SAMPLE))


def test_each_kind_of_file_reserves_only_its_own_keywords():
    assert len(parse_certificate("given = 1 source = 2 answer given")) == 3
    family, given_, binding = parse_family("family f(n: int = 3) given a, b: set[int] answer = 1")
    assert [(p.name, p.default.value, p.annotation.name) for p in family.expressions] == [
        ("n", 3, "int")
    ]
    assert [name.name for name in tree.bound_names(given_.target)] == ["a", "b"]
    assert binding.target.name == "answer"


def value_or_error(text, shortcuts):
    try:
        with Budget(0.2):
            statements = parse_certificate(text, shortcuts=shortcuts)
            return [typed(Scope(text).evaluate(node.value)) for node in statements]
    except Stop:
        return "error"


def literal(random):
    atoms = random.choice(
        [
            ["0", "1", "2"],
            ["-3", "10", "987654321012", "- 4"],
            ["1.5", "-2e-3", "7"],
            ["0.25", "-0.0", "12.50", "1E+3", "1.25e2", "-3.5e-12", "0.000123456789012345678"],
            ["0.1234567890123456", "-98765.4321098765", "999999999999999999", "3.9e18"],
            ["1/3", "-22/7", "1.5", "2.5e-1", "5 / 999999999999999989", "7/1000003", "1" * 30],
            ["1/2", "-6/3", "0/5", "3", "12345678/9"],
            ['"01"', "'z'"],
            ['"01"', '"a, b"', '""'],
            ["'01'", "'#'"],
            ["1/2", "-6/3", "4 / -6", "0/5", "3"],
        ]
    )
    brackets = [random.choice(["[]", "[]", "()", "{}"]) for _ in range(random.randint(1, 3))]
    lengths = [12, random.randint(1, 3), random.randint(1, 3)]
    comma = random.choice([",", ", ", ",\n  ", ", # ] (\n"])
    is_ragged, trailing = random.random() < 0.2, random.choice(["", "", ",", ",\n"])

    def nest(level):
        if level == len(brackets):
            return random.choice(atoms)
        count = random.randint(0, 3) if is_ragged and level else lengths[level]
        inside = comma.join(nest(level + 1) for _ in range(count)) + trailing
        return brackets[level][0] + inside + brackets[level][1]

    text = nest(0)
    for _ in range(random.choice([0, 0, 1, 2])):
        place = random.randrange(len(text))
        stray = random.choice([*'0-,./()[]{} e"#\\\n', "'", "", "..", "9" * 20])
        text = text[:place] + stray + text[place + random.randint(0, 1) :]
    return text


@given(st.randoms(use_true_random=True))
def test_the_short_cut_for_literals_changes_nothing(random):
    with pytest.MonkeyPatch.context() as patch:
        for limit in ("SHORTEST", "_SHORTEST_ARRAY", "_LONG_TEXT"):
            patch.setattr(long_literals, limit, random.choice([24, 24, 200]))
        for _ in range(8):
            text = f"answer {literal(random)}"
            assert value_or_error(text, True) == value_or_error(text, False), text


@pytest.mark.parametrize("brackets", ["[]", "{}"])
def test_a_long_regular_literal_stays_an_array(brackets):
    rows = [(i, -i * i, 7) for i in range(900)]
    (answer,) = parse_certificate(f"answer {brackets[0]}{str(rows)[1:-1]},\n{brackets[1]}")
    assert isinstance(answer.value.value, PackedRows)
    assert list(answer.value.value) == rows


def test_long_words_stay_an_array():
    listed = [f"{i:03x}" for i in range(300)]
    text = 'words("""\r\n' + ", ".join(listed) + ',\n""")'
    table = Scope(text).run(parse_expression(text))
    assert isinstance(table, PackedRows)
    assert typed(table.unpacked()) == typed([evaluate_text(f"words('{w}')[0]") for w in listed])
    assert evaluate_text(text.replace("12b", "1") + "[-1]") == (1,)
    with pytest.raises(Malformed, match="not a digit"):
        evaluate_text(text.replace("12b", "12B"))


@given(st.randoms(use_true_random=True))
def test_lark_accepts_what_the_tables_do(reference, random):
    text = "answer " + comprehension(random, CERTLANG)
    assert len(reference.parse(text, start="start").children) == len(parse_certificate(text))


@pytest.fixture(scope="module")
def reference():
    return tables.reference_parser()
