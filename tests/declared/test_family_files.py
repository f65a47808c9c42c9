"""What a family file can say, and how its faults and its failed requirements are reported."""

import contextlib
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random

import numpy as np
import pytest

import certlang
from certlang.families import declared
from certlang.runtime.budget import Budget
from certlang.runtime.errors import FamilyFault, Stop

SIDON = """\
family sidon(n)
statement "Find a large subset of 1..{n} whose pairwise sums all differ."
given S: set[int]
require all(1 <= x <= n for x in S), "every element lies in 1..n"
require distinct(x + y for x, y in combinations_with_replacement(S, 2)), "the sums differ"
maximize len(S)
vary n in 20..100
solution {2^i for i in range(n) if 2^i <= n}
"""


def test_a_file_gives_verdicts_an_objective_and_witnesses(declare):
    declare(SIDON)
    assert certlang.check("problem sidon(n=20) answer {1, 2, 5} expect 3").objective == 3
    assert certlang.check(np.array([1, 2, 5]), "sidon(n=20)").objective == 3
    assert certlang.check([1, 21], "sidon(n=20)").witness["values"] == {"x": 21, "n": 20}
    witness = certlang.verify("sidon", {"n": 20}, [1, 2, 3]).witness
    assert (witness["requirement"], witness["repeated"]) == ("the sums differ", 4)
    assert witness["at"] == [{"x": 1, "y": 3}, {"x": 2, "y": 2}]


@pytest.mark.parametrize(
    ("arguments", "chosen"),
    [("0..n", [1, 2, 4, 8, 13, 21, 31, 45]), ("[3, 1, 1, 7], start={2, 4}", [1, 2, 4])],
)
def test_greedy_keeps_the_requirements(declare, arguments, chosen):
    declare(SIDON)
    assert certlang.expand(f"answer greedy({arguments})", "sidon(n=50)").tolist() == chosen


def test_greedy_says_why_it_cannot_build_an_answer_of_a_fixed_size():
    assert certlang.check("answer greedy(0..20)", "golomb(m=5)").code == "no-greedy"


@pytest.mark.parametrize(
    ("condition", "values"),
    [
        ("sum(xs) == 7", {"sum(xs)": 6}),
        ("len(xs) > 1 and xs[0] > 1", {"xs[0]": 1}),
        ("xs[0] > 1 or xs[1] > 2", {"xs[0]": 1, "xs[1]": 2}),
        ("not any(x * x == 4 for x in xs)", {"x": 2, "x * x": 4}),
        ("all(all(x < y for y in xs[i + 1:]) == (x < 3) for i, x in enumerate(xs))", {"i": 2}),
        ("all(all(x + y < 5 for y in xs) for x in xs)", {"x": 2, "y": 3, "x + y": 5}),
        ("all([is_prime(x) for x in xs])", {"x": 1}),
        ("all(a < b for a in xs for b in [xs[0] + 1] if a > 1)", {"a": 2, "b": 2}),
    ],
)
def test_a_failed_requirement_reports_its_values(declare, condition, values):
    declare(f"family own given xs: list[int] require {condition}")
    verdict = certlang.check([1, 2, 3], "own")
    assert verdict.status == "invalid"
    assert values.items() <= verdict.witness["values"].items()


def test_a_part_that_was_never_reached_does_not_spoil_the_refutation(declare):
    declare("family own given x: int require 0 < x < 1 / x")
    assert certlang.verify("own", {}, 0).status == "invalid"


@pytest.mark.parametrize(
    ("kind", "answer", "code", "words"),
    [
        ("list[int, 3]", [1, 2], "wrong-length", "list of 3 integers, but has 2 entries"),
        ("matrix[int, 2, 2]", [[1, 2], [3]], "wrong-shape", "entry [1] of the answer"),
        ("matrix[0..1, 1, 2]", [[1, 2]], "out-of-range", "entry [0][1] of the answer"),
        ("list[int]", [1, True], "wrong-type", "a boolean"),
        ("list[int]", [1, "2"], "wrong-type", "a string"),
        ("list[int]", [1.5], "wrong-type", "a decimal"),
        ("list[int]", "12", "wrong-type", "a string"),
        ("list[int]", [None], "wrong-type", "None"),
        ("list[real]", [float("nan")], "wrong-type", "real number"),
        ("list[real]", [float("inf")], "wrong-type", "real number"),
        ("list[rational]", ["1/0"], "wrong-type", "division by zero"),
        ("list[rational]", [r"\sqrt{2}"], "wrong-type", "rational number"),
        ("positive[rational]", "-1/2", "out-of-range", "positive rational number"),
        ("natural", -1, "out-of-range", "non-negative"),
        ("list[{-1, 1}]", [1, 0], "out-of-range", "one of {-1, 1}"),
        ("list[{-1, 1}]", [True], "wrong-type", "one of {-1, 1}"),
        ("list[bool]", [1], "wrong-type", "one of {False, True}"),
        ('word["ab", 2]', "ac", "out-of-range", '"c"'),
        ('list[word["ab", 2]]', ["aba"], "wrong-shape", "3 letters"),
        ("tuple[int, str]", [1, 2], "wrong-type", "a string"),
        ("set[set[int]]", [[1, 2], [2, 1]], "repeat", "{1, 2} twice"),
        ("dict[int, int]", [[1, 2], [1, 3]], "repeat", "1 twice"),
        ("dict[str, 0..3]", {"a": 0, "d": 9}, "out-of-range", 'entry ["d"] of the answer'),
        ("dict[int, int]", {"1": 0, "x": 9}, "wrong-type", "entry [1] of the keys of the answer"),
        ("dict[int, int]", {"1": 0, "01": 9}, "repeat", "1 twice"),
        ('word["bw"]', [11, 32], "wrong-type", "a list"),
        ('list[int] | word["01"]', [1, "x"], "wrong-type", "entry [1]"),
        ('list[int] | word["01"]', 0.5, "wrong-type", ", or a word"),
        ("formula[x]", "c/x", "wrong-type", "only the variable x"),
        ("formula[x]", [1], "wrong-type", "formula in x"),
    ],
)
def test_a_wrong_shape_says_what_was_expected_where(declare, kind, answer, code, words):
    declare(f"family own given v: {kind} require True")
    verdict = certlang.verify("own", {}, answer)
    assert verdict.status == ("invalid" if code == "repeat" else "malformed")
    assert verdict.code == code
    assert words in verdict.message


@pytest.mark.parametrize("kind", ["positive[rational]", 'list[word["01"]]'])
@pytest.mark.parametrize("answer", ["GF(4)", "[[GF(4)]]"])
def test_a_field_is_no_number_and_no_letter(declare, kind, answer):
    declare(f"family own given v: {kind}")
    assert certlang.check(f"answer {answer}", "own").code == "wrong-type"


def test_a_collection_of_the_wrong_size_is_not_listed(declare):
    declare("family own given v: list[int, 3]")
    assert certlang.check("answer 1..10^30", "own").code == "wrong-length"


def test_a_decimal_in_json_is_what_it_says_and_a_float_what_it_stores(declare):
    declare("family own given v: list[rational] maximize v[0]")
    assert certlang.verify("own", {}, [0.1]).objective == Fraction(1, 10)
    assert certlang.check([0.1], "own").objective == Fraction(0.1)


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        ("", "starts with", None),
        ("family own(n)\nrequire n > 0", "type is missing", None),
        ("family own\ngiven x: int\nrequire x >", "", 3),
        ("family own\ngiven x: int\nrequire y > 0", "`y`", 3),
        ("family own\ngiven x: int\nrequire near(x, 1)", "`near`", 3),
        ("family own\ngiven x: int\nrequire x > 0, x < 9", "message", 3),
        ("family own\ngiven x: int\nx = 1", "bound twice", 3),
        ("family own\ngiven x: int\nmaximize x\nminimize x", "one objective", 4),
        ("family own\ngiven x: int\ny = x\nsolution y", "depend on the answer", 4),
        ("family own(n)\ngiven x: int\noriginal(m=1)", "parameters", 3),
        ("family own\ngiven x: int\nprecision 0.5", "digits", 3),
        ("family own\ngiven x: int\na = len([])\nlen = 2", "before it is bound", 3),
        ("family capset(d)\ngiven x: int", "built-in", 1),
    ],
)
def test_a_faulty_file_is_refused_when_it_is_added(declare, text, words, line):
    with pytest.raises(FamilyFault, match=words or None) as fault:
        declare(text)
    assert (fault.value.span and fault.value.span.line) == line


@pytest.mark.parametrize(
    "rest",
    [
        "given x: int require 1 / x > 0",
        "given x: int require [x][1] > 0",
        "given x: int require (y > 0 for y in [x])",
        "given x: int require x",
        "given x: int maximize [x]",
        "given x: integer",
        "given x: list",
        "given x: list[int, -1]",
        "given x, y: int",
        "assume 1 / 0 > 0 given x: int",
    ],
)
def test_a_fault_that_shows_during_a_check_is_not_blamed_on_the_answer(declare, rest):
    path = declare(f"family own {rest}")
    verdict = certlang.verify("own", {}, 0)
    assert verdict.code == "family-fault"
    assert str(path) in verdict.message


def test_a_family_sees_none_of_the_certificates_names(declare):
    declare(SIDON)
    text = "problem sidon(n=2) n = 99 distinct(xs) = True answer {1, 50}"
    assert certlang.check(text).status == "invalid"


def test_a_requirement_is_charged(declare):
    declare("family own given x: int require all(y > 0 for y in 1..x)")
    assert certlang.check("answer 10^15", "own", budget=0.01).status == "undecided"


def test_a_check_costs_the_same_the_first_time_and_in_any_thread(declare):
    declare(SIDON)
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda _: certlang.verify("sidon", {"n": 9}, [1, 2, 5]), range(8)))
    assert len({verdict.steps for verdict in verdicts}) == 1
    assert pickle.loads(pickle.dumps(verdicts[0])).objective == 3


def test_parameters_have_types_defaults_and_a_domain(declare):
    declare("""family own(n: positive, half: rational = n / 2, tag: str = "a")
        original(n=3) assume n < 9, "n is small" given x: int""")
    assert declared.find("own", {}).params == {"n": 3, "half": Fraction(3, 2), "tag": "a"}
    for params in [{"n": 0}, {"n": 9}, {"n": "3"}, {"half": 1}, {"n": 1, "m": 1}]:
        assert certlang.verify("own", params, 1).code == "bad-parameter"


def test_variations_start_with_the_original_and_skip_repeats_and_assumptions(declare):
    declare("""family own(n, k) original(n=2, k=1) assume n != 3 given x: int
        vary n in 1..4 vary k in 1..n - 1 ladder n in [4, 40]""")
    drawn = [tuple(problem.params.values()) for problem in declared.variations("own", 99)]
    assert drawn[0] == (2, 1)
    assert sorted(drawn) == [(2, 1), (4, 1), (4, 2), (4, 3)]
    assert [problem.params["n"] for problem in declared.ladder("own")] == [4, 40]


def test_variations_are_the_same_in_every_release():
    drawn = [problem.params["a"] for problem in declared.variations("bmo-shortlist-2008-n1")]
    assert drawn == [12, 19, 8, 9]


def test_a_statement_fills_in_values_and_leaves_latex_alone(declare):
    declare(r"""family own(n) h = n / 2
        statement "50% of \{{n}\}: $\frac{n}{2} \ne a_{i+1}^{n+1} + {h} \text{n}$, {h}."
        given x: int""")
    problem = declared.find("own", {"n": 3})
    math = r"$\frac{3}{2} \ne a_{i+1}^{4} + \frac{3}{2} \text{n}$, 3/2."
    assert problem.statement() == "50% of {3}: " + math
    assert problem.statement(latex=True) == r"50\% of \{3\}: " + math


def test_a_statement_with_an_unknown_name_is_a_fault(declare):
    declare('family own statement "Find {m}." given x: int')
    with pytest.raises(FamilyFault, match="fill in"):
        declared.find("own", {}).statement()


def test_a_solution_that_fails_is_not_printed(declare):
    declare("family own(n) given x: int require x^2 == n solution isqrt(n)")
    assert declared.find("own", {"n": 4}).solution() == 2
    with pytest.raises(Stop, match="does not work"):
        declared.find("own", {"n": 5}).certificate()


def test_a_file_as_windows_saves_it(tmp_path):
    (tmp_path / "a.family").write_bytes(SIDON.replace("\n", "\r\n").encode("utf-8-sig"))
    assert certlang.add_families(tmp_path) == ["sidon"]
    assert declared.find("sidon", {"n": 5}).solution() == {1, 2, 4}
    (tmp_path / "b.family").write_bytes(SIDON.encode("utf-16"))
    with pytest.raises(FamilyFault, match="UTF-8"):
        certlang.add_families(tmp_path)


def test_mutated_files_give_a_fault_or_a_verdict(declare, tries=150):
    random = Random(0)
    for _ in range(tries):
        name = random.choice(declared.names("olympiad"))
        words = declared.definition(name).text.replace(name, "own").split(" ")
        place = random.randrange(len(words))
        words[place : place + random.randrange(2)] = random.sample(words, random.randrange(2))
        with contextlib.suppress(FamilyFault, Stop), Budget(0.02):
            declare(" ".join(words))
            for problem in declared.variations("own", 1):
                problem.statement()
                assert certlang.check(problem.certificate()).status in ("valid", "malformed")


@pytest.mark.parametrize(
    ("values", "answer", "condition"),
    [
        ("{(0, 1), (1, 0)}", "[vec(1, 0), [0, 1]]", "a + b == (1, 0, 0, 1)"),
        ("{(0, 1), (1, 0)}", "[(GF(2)(1), GF(2)(0))] * 2", "a[0] + b[0] != 0"),
        ("{0, sqrt(2)}", "[sqrt(2), 0]", "a > b"),
        ("{-sqrt(2), 0}", "[0, -sqrt(2)]", "a > b"),
        ('{0, "x"}', '["x", 0]', 'a == "x"'),
    ],
)
def test_requirements_see_a_listed_value_however_it_is_spelled(declare, values, answer, condition):
    declare(f"family own given a, b: list[{values}, 2] require {condition}")
    assert certlang.check(f"answer {answer}", "own").valid
    for stray in ("True", "7", "(1, 1)", '"y"', "[{}]"):
        assert certlang.check(f"answer [{stray}] * 2", "own").status == "malformed"


def test_a_long_comprehension_spells_a_word(declare):
    declare('family own given w: word["01"] maximize w.count("1")')
    assert certlang.check("answer [x % 2 for x in range(5000)]", "own").objective == 2500
    assert certlang.check("answer {x % 2 for x in range(5000)}", "own").status == "malformed"
