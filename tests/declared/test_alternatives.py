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


@pytest.mark.parametrize(
    ("kind", "written"),
    [
        ("list[int] | list[list[int]]", "[[1], [2]]"),
        ("list[int] | list[list[int]]", "[[1, 2]]"),
        ("list[int] | list[list[int]]", "[1, 2]"),
        ("list[int | list[int]]", "[[1, 2]]"),
        ("list[int | list[int]]", "[[3]]"),
        ("list[int | list[int]]", "[3, [4], 5]"),
    ],
)
def test_a_box_keeps_the_brackets_that_fit(problem, kind, written):
    asked = problem(kind, f"int(a == {written})")
    assert certlang.grade(rf"\boxed{{{written}}}", asked).objective == 1


@pytest.mark.parametrize(
    ("kind", "box"),
    [
        ("sequence[int] | set[int]", r"\{2, 1\}"),
        ('int | word["01", 4]', "0011"),
        ("int | list[int]", "1,234"),
        ("int | list[int]", "[[3]]"),
    ],
)
def test_a_box_that_fits_two_options_is_refused(problem, kind, box):
    verdict = certlang.grade(rf"\boxed{{{box}}}", problem(kind, "1"))
    assert (verdict.status, verdict.code) == ("malformed", "unclear")


@pytest.mark.parametrize("box", ["0001", r"\{\{0, 1\}\}", "[[0, 1]]", "(0, 0, 0, 1)"])
def test_a_boolean_function_is_read_in_both_ways(box):
    assert certlang.grade(rf"\boxed{{{box}}}", "boolnl(n=2)").objective == 1
