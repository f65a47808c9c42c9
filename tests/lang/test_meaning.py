"""Where the language differs from Python, and its rules for names."""

import re
from pathlib import Path

import pytest

from certlang.families import make_problem
from certlang.interpreter import builtins, prelude
from certlang.interpreter.program import evaluate_text, read_problem, run_certificate
from certlang.runtime.budget import Budget
from certlang.runtime.errors import Malformed
from certlang.syntax.parse import parse_certificate
from certlang.syntax.tokens import KEYWORDS
from certlang.syntax.tree import bound_names
from certlang.values.text import show


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("[2^3^2, -2^2, 2^-2, 4^(1/2), (-1)^(10^30)]", "[512, -4, 1/4, 2, 1]"),
        ("[6/3, 0.1 + 0.2, 1e3, 25e-2, 1/3 * 3, 7.5 // 2]", "[2, 3/10, 1000, 1/4, 1, 3]"),
        ("[[*1..2 + 1], [*1..1 << 1], 1..9 & {0, 4}, [*3..2]]", "[[1, 2, 3], [1, 2], {4}, []]"),
        ("[*{(1, 0), 'b', {2}, 1/2, [0], -1}]", '[-1, 1/2, "b", [0], (1, 0), {2}]'),
        ("g = (x for x in 0..1) answer [*g, *g]", "[0, 1, 0, 1]"),
        ("[f() for f in [lambda: i for i in 0..2]]", "[0, 1, 2]"),
        ("k = 1 g = (k for _ in [0]) k = 2 answer [*g, k]", "[1, 2]"),
        ("S = [3, 1] S = sorted(S, key=lambda x: -S.index(x)) answer S", "[1, 3]"),
        ("(1, 2) + vec(3, 4) * 2 % 5", "vec(2, 5)"),
        (
            "[vec(1, 2) @ (3, 4), (1, 1) @ [[1, 2], [3, 4]], [[0, 1]] @ (5, 6)]",
            "[11, vec(4, 6), vec(6)]",
        ),
        (
            "v = vec(1, 2) answer [v[1:] + v[:1], v == (1, 2), {v, (1, 2)}]",
            "[(2, 1), True, {vec(1, 2)}]",
        ),
        (
            "F = GF(3) answer [F(1) == 4, (F(1),) == (4,), F(1) in {5}, F(1) in [1]]",
            "[True, True, False, True]",
        ),
        ("[{0, 1}^2 == {(0, 0), (0, 1), (1, 0), (1, 1)}, {(0, 0)} < {0, 1}^2]", "[True, True]"),
        ("len({{0} * {1}, {0} * {1}, {(0, 1)}})", "1"),
        ("count = 5 answer [count, [1, 1].count(1), [2, 3].sum()]", "[5, 2, 5]"),
        ("even(n) = not n or odd(n - 1) odd(n) = n > 0 and even(n - 1) answer even(7)", "False"),
        ("f(n) = 0 f(n) = n and n + f(n - 1) answer f(3)", "6"),
        ("def f(n): a(k) = k and b(k - 1) b(k) = 1 + a(k) n = n + 1 return a(n) answer f(2)", "3"),
        ("def f(x): 'Both.' y = x, x; return y, 1 a, (b) = f(0) answer a", "(0, 0)"),
        (
            "T = [x for x in 0..999] answer [len({(T, 1), ([*0..999], 1)}), T[-1], 5 in T]",
            "[1, 999, True]",
        ),
        ("1" + "0" * 5000 + " == 10^5000", "True"),
    ],
    ids=lambda text: text[:40],
)
def test_values(text, shown):
    with Budget():
        assert show(evaluate_text(text)) == shown


@pytest.mark.parametrize(
    ("text", "code", "underlined", "hinted"),
    [
        ("for x in 0..2:\n  y = x\nanswer y", "loop-statement", "for x in 0..2:", "comprehension"),
        ("x = 1\nif x:\n  y = x\nanswer y", "if-statement", "if x:", "else"),
        ("def f(x):\n  if x: return 1\n  return 2", "if-statement", "if x: return 1", "else"),
        ("import itertools\nanswer 1", "import", "import itertools", "built in"),
        ("answer itertools.product(0..1)", "unknown-name", "itertools", "built in"),
        ("answer {0..4}", "range-in-set", "0..4", "{*a..b}"),
        ("answer {x for x in [0..4]}", "range-in-list", "[0..4]", "brackets"),
        ("answer {0012, 0120}", "leading-zero", "0012", "words"),
        ("answer {vec(1) ^ vec(0)}", "wrong-type", "vec(1) ^ vec(0)", "xor"),
        (
            "answer {[0, 1][a ^ b] for a in 0..2 for b in 0..1}",
            "bad-index",
            "[0, 1][a ^ b]",
            "count",
        ),
        ("answer {(0, 1) - (1, 1)}", "wrong-type", "(0, 1) - (1, 1)", "vec"),
        ("answer wrods('01')", "unknown-name", "wrods", "`words`"),
        ("f(x) = x + missing answer {}", "unknown-name", "missing", "bind"),
        ("answer {x : x in 0..2}", "unknown-name", "x", "for x in"),
        ("T = S S = {0} answer T", "unknown-name", "S", "further up"),
        ("k = 1 f(x) = k\nk = 2 answer 0", "rebound-name", "k", "another name"),
        ("f(x) = k k = 1 k = 2 answer 0", "rebound-name", "k", "another name"),
        ("f = lambda x: len(x) len = 2 answer 0", "rebound-name", "len", "another name"),
        ("def f(x): g(y) = x x = 1 return x answer 0", "rebound-name", "x", "another name"),
        ("answer {2x}", "syntax", "2x", "2*x"),
        ("answer {(0, 1)\nexpect 2", "syntax", "{", "`}`"),
        ("answer [(0, 1]]", "syntax", "]", "`)`"),
        ("answer [(0, 1) (1, 0)]", "not-a-function", "(0, 1) (1, 0)", "comma"),
        ("answer {x, y for x in 0..1}", "syntax", "for", "brackets"),
        ("answer GF(3).elements", "attribute", ".elements", "f(x, a)"),
        ("answer 'abc", "syntax", "'", "close"),
        ("answer {\N{MINUS SIGN}1}", "syntax", "\N{MINUS SIGN}", "write -"),
        ("L = [0]\nL[0] = 1", "assignment", "L[0] = 1", "comprehension"),
        ("S = {(0, 0)}", "no-answer", "S = {(0, 0)}", "answer S"),
        ("answer 1 answer 2", "two-answers", "answer 2", "keep one"),
        ("expect 1 answer 2", "misplaced-expect", "answer 2", "end"),
        ("Q(x, y) = x answer [Q(v) for v in GF(3)^2]", "bad-call", "Q(v)", "f(*x)"),
        ("answer span()", "bad-call", "span()", "span(rows"),
        ("answer [[1][x // 300] for x in 0..999]", "bad-index", "[1][x // 300]", "count from 0"),
    ],
)
def test_slips_are_placed_and_explained(text, code, underlined, hinted):
    with Budget(), pytest.raises(Malformed) as caught:
        run_certificate("problem capset(d=2)\n" + text, make_problem)
    error = caught.value
    assert (error.code, error.span.text[error.span.start : error.span.stop]) == (code, underlined)
    assert hinted in error.hint


def claim_of(text, problem=None):
    with Budget():
        return run_certificate(text, make_problem, problem)


def test_the_claim_keeps_names_and_expectations():
    claim = claim_of("problem capset(d=2) A = {0, 1} B = A^2 C = B answer C expect >= 4")
    assert claim.answer.name == "B"
    assert [(e.relation, e.value) for e in claim.expectations] == [(">=", 4)]


def test_the_callers_problem_wins():
    asked = make_problem(*read_problem("capset(d=1 + 1)"))
    assert claim_of("answer [d]", asked).answer == [2]
    assert claim_of("problem capset(d=2) answer []", asked).problem == asked
    for text, problem, code in [
        ("problem capset(d=3) answer []", asked, "wrong-problem"),
        ("answer []", None, "no-problem"),
        ("x = 1 problem capset(d=2) answer []", None, "misplaced-problem"),
    ]:
        with pytest.raises(Malformed) as caught:
            claim_of(text, problem)
        assert caught.value.code == code


def test_a_parameter_does_not_hide_the_function_of_its_name():
    claim = claim_of("problem kissing_theta(d=2, cos=1/3) answer [cos, cos(0)]")
    assert show(claim.answer) == "[1/3, 1]"


def test_each_definition_of_the_prelude_is_found_whole():
    for name, source in prelude.sources().items():
        (statement,) = parse_certificate(source)
        assert [bound.name for bound in bound_names(statement)] == [name]
        assert name not in builtins.names()


def test_the_prelude_is_lazy_and_sees_none_of_the_certificates_names(monkeypatch):
    texts = {"twice": "twice(x) = _two * len(x)", "_two": "_two = 2", "broken": "broken = ("}
    monkeypatch.setattr(prelude, "sources", lambda: texts)
    monkeypatch.setattr(prelude, "definition", prelude.definition.__wrapped__)
    assert evaluate_text("len = 0 _two = 0 answer twice('abc')") == 6
    assert evaluate_text("f(x) = twice(x) twice(x) = 1 answer f(0)") == 1
    for text, underlined in [("1 + twice(5)", "twice(5)"), ("_two", "_two")]:
        with pytest.raises(Malformed) as caught:
            evaluate_text(text)
        assert text[caught.value.span.start : caught.value.span.stop] == underlined


def test_the_tables_of_the_reference_are_right():
    text = (Path(__file__).parents[2] / "docs" / "language.md").read_text()
    examples = re.findall(r"^\| [^|]+ \| `([^`]+)` \| `([^`]+)` \|$", text, re.MULTILINE)
    assert len(examples) >= 12
    assert [(example, show(evaluate_text(example))) for example, _ in examples] == examples
    assert set(re.search(r"keywords are `(.*)`", text)[1].split()) == KEYWORDS


@pytest.mark.parametrize("text", ["(3^2000 / 2)^GF(9)(5)", "GF(9)(5)^(3^2000 / 2)"])
def test_a_power_of_a_huge_fraction_and_a_field_element_is_malformed(text):
    with pytest.raises(Malformed, match="does not apply"):
        evaluate_text(text)
