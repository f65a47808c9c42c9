"""An answer of the type `T | U` is read as what was written, in a certificate and in a box."""

import pytest

import certlang


@pytest.fixture
def problem(declare):
    def declared(kind, objective="len(a)"):
        declare(f"family own()\ngiven a: {kind}\nmaximize {objective}\n")
        return "own()"

    return declared


def test_a_truth_table_of_letters_is_no_list_of_monomials():
    assert certlang.check('problem boolnl(n=2)\nanswer list("0001")').objective == 1
    assert certlang.check('problem boolnl(n=4)\nanswer ["0001000100011110"]').status == "malformed"


@pytest.mark.parametrize(
    ("kind", "answer", "objective"),
    [("set[int, 2] | list[int]", "[1, 1]", 2), ('permutation[3] | word["012", 3]', '"001"', 3)],
)
def test_a_repeat_in_one_option_leaves_the_other(problem, kind, answer, objective):
    assert certlang.check(f"problem {problem(kind)}\nanswer {answer}").objective == objective


def test_a_repeat_is_invalid_if_no_option_fits(problem):
    verdict = certlang.check(f"problem {problem('set[int] | str')}\nanswer [1, 1]")
    assert verdict.status == "invalid"


@pytest.mark.parametrize(("box", "objective"), [("[3]", 1), ("3", 0)])
def test_brackets_in_a_box_choose_the_option(problem, box, objective):
    asked = problem("int | list[int]", "int(a == [3])")
    assert certlang.grade(rf"\boxed{{{box}}}", asked).objective == objective


def test_words_in_a_box_are_not_the_entries_of_one_list(problem):
    verdict = certlang.grade(r"\boxed{\{00, 01\}}", problem("set[list[0..1, 2]]"))
    assert verdict.status == "malformed"
