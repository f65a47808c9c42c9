"""What can be said of the modules without Lean."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lean_cases import CASES, LISTS, RULES, corruptions, theorem

from certlang.families import BUILT_IN
from certlang.lean.checks import NoTheorem
from certlang.lean.evidence.disjoint import Algebra
from certlang.lean.project import LIBRARY, library_files


@pytest.mark.parametrize("name", CASES)
def test_each_answer_has_its_statement_and_its_checker(name):
    case = CASES[name]
    found = theorem(case.certificate)
    assert found.statement == f"Certlang.{case.statement}"
    assert case.checker in found.declarations
    assert found.declarations.split("\n\n")[-1].startswith(f"theorem result : {found.statement} :=")
    assert found.native_decide == ("native_decide" in found.declarations)
    assert len(corruptions(case, found.declarations)) >= 2 + (name in RULES)


def test_a_small_list_of_each_family_needs_only_the_kernel():
    assert set(BUILT_IN) <= set(LISTS)
    assert not any(theorem(case.certificate).native_decide for case in LISTS.values())


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (
            "problem capset(d=27)\n"
            "answer quadric(lambda x, y, z: x^2 + y^2 + z^2 - 1, over=GF(3^9))",
            "no proof by the rule `quadric`",
        ),
        (
            "problem lineq(a=1, b=1, n=5^60)\n"
            "answer numerals(arrangements([0, 1, 2] * 20), base=5)",
            "no proof by the rule `.*sphere",
        ),
        ("problem sidon(n=7)\nanswer {1, 2, 5, 7}", "family files are out of scope"),
        ('problem capset(d=1)\nanswer words("0 1 2")', "the answer is invalid: "),
        ("problem kissing(d=2)\nanswer [(1, 0), (-1, pi)]", "no number such as"),
        (
            "problem kissing(d=2)\nanswer [(1 + sqrt(2), 1), (-1, 1 + sqrt(3))]",
            "room for one square root",
        ),
        (
            "problem matmul(n=1, m=1, p=1, over=GF(4))\nanswer [[[1], [1], [1]]]",
            r"no statement for schemes over GF\(",
        ),
    ],
)
def test_a_refusal_names_its_cause(certificate, reason):
    with pytest.raises(NoTheorem, match=reason):
        theorem(certificate)


def test_a_small_answer_is_expanded_where_its_rule_has_no_proof():
    sphere = "problem capset(d=9)\nanswer quadric(lambda x, y, z: x^2+y^2+z^2-1, over=GF(27))"
    assert theorem(sphere).statement == "Certlang.HasCap 9 702"


def test_a_concatenation_may_have_one_word_or_one_position():
    text = 'problem trifference(n=1)\nanswer concatenate({}, words("0 1 2"))'
    assert theorem(text.format("span([[0]], over=GF(3))")).statement.endswith("1 1 1")
    short = theorem(text.format("reed_solomon(GF(3), 2, points=GF(3)([1]))"))
    assert "ReedSolomon.sound 3 1 1 " in short.declarations


def test_scaling_takes_roots_out_of_vectors():
    found = theorem(
        "problem kissing(d=2)\nanswer [(-1, 0), (1 / sqrt(2), 1 / sqrt(2)), (0, -0.25)]"
    )
    assert found.statement == "Certlang.HasSphericalCode 2 (1 / 2) 3"


def test_the_library_has_no_way_round_the_kernel():
    banned = r"\b(sorry|axiom|unsafe|extern|implemented_by|native_decide|bv_decide|partial|csimp)\b"
    for path, content in library_files():
        if path.suffix == ".lean":
            assert not re.search(banned, content.decode()), path


def test_the_root_of_the_library_imports_every_file():
    modules = {
        ".".join(path.with_suffix("").parts) for path, _ in library_files() if path.parts[1:]
    }
    assert set(re.findall(r"import (\S+)", (LIBRARY / "Certlang.lean").read_text())) == modules


def test_the_statements_are_as_given(shared):
    given = (shared / "lean" / "Statements.lean").read_bytes()
    assert (LIBRARY / "Certlang" / "Statements.lean").read_bytes() == given


@st.composite
def sets(draw, algebra, width, depth=3):
    """A set that is made by the algebra, and the same in plain Python."""
    way = draw(st.sampled_from("l*|-&" if depth else "l"))
    if way == "l" or (way == "*" and width == 1):
        words = draw(st.sets(st.sampled_from(list(product((0, 1), repeat=width))), min_size=1))
        return algebra.listed(words), words
    cut = draw(st.integers(1, width - 1)) if way == "*" else 0
    a, x = draw(sets(algebra, cut or width, depth - 1))
    b, y = draw(sets(algebra, width - cut, depth - 1))
    if not (a and b):
        return None, set()
    if way == "*":
        return algebra.product([a, b]), {u + v for u in x for v in y}
    if way == "|":
        return algebra.union([a, algebra.minus(b, a)]), x | y
    return (algebra.minus(a, b), x - y) if way == "-" else (algebra.meet(a, b), x & y)


@given(st.data())
def test_terms_are_disjoint_and_hold_the_right_words(data):
    made, plain = data.draw(sets(Algebra(), 4))
    assert sorted(made.members() if made else []) == sorted(plain)
    assert (made.size if made else 0) == len(plain)
