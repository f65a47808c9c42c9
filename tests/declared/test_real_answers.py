"""Irrational answers, exact and rounded, and answers that are formulas."""

import pytest

import certlang

A3 = "imo-shortlist-2020-a3"
PLASTIC = r"(\sqrt[3]{\frac{9+\sqrt{69}}{18}}+\sqrt[3]{\frac{9-\sqrt{69}}{18}})"


@pytest.mark.parametrize(
    ("name", "params", "answer"),
    [
        (A3, {}, [1, r"2+\sqrt{3}", 1, "2 + sqrt(3)"]),
        ("konhauser-2014-7", {"a": 4, "b": 5, "c": 2}, [r"\log_4 7", 1]),
        ("konhauser-2014-7", {"a": 4, "b": 6, "c": 2}, [1.5, 1.0]),
        ("konhauser-2015-2", {"l": 8}, [18.0, 2]),
        ("swiss-2024-3", {"k": 5}, [r"\sqrt6", r"\sqrt3", r"\sqrt2", 1]),
        (
            "imo-shortlist-2022-a5",
            {"n": 4},
            [PLASTIC, 0, PLASTIC, f"{PLASTIC}^4", f"{PLASTIC}^6"],
        ),
    ],
)
def test_an_exact_answer_is_decided_exactly(name, params, answer):
    verdict = certlang.verify(name, params, answer)
    assert verdict.valid
    assert "approximate" not in verdict.message


def test_decimals_are_taken_to_the_stated_precision_and_the_verdict_says_so():
    assert "approximate" in certlang.verify(A3, {}, [1, 3.73205, 1, 3.73205]).message
    assert certlang.verify(A3, {}, [1, 3.73205, 1, 3.73205]).valid
    assert certlang.verify(A3, {}, [1, 3.73, 1, 3.73]).status == "invalid"
    assert certlang.verify(A3, {}, [1e-9, 1e-9, 1e-9, 5.828427e-9]).status == "invalid"


@pytest.mark.parametrize("close", ["373205080757/100000000000", r"2+\sqrt{3}+10^{-50}"])
def test_a_near_miss_that_is_written_exactly_is_refuted(close):
    assert certlang.verify(A3, {}, [1, close, 1, close]).status == "invalid"


@pytest.mark.parametrize(
    ("name", "params", "answer", "is_valid"),
    [
        ("konhauser-2015-2", {"l": 10**6}, [999999.5, 1000000.5], False),
        ("konhauser-2015-2", {"l": 10**6}, [997173.5729, 1002830.4271], True),
        ("konhauser-2013-1", {"a": 10**6, "b": 1}, [[0, 0.5], [999999.5, 3]], False),
        ("konhauser-2013-1", {}, [[0, 1.22474], [3.3798, 0.46515]], True),
    ],
)
def test_large_parameters_do_not_widen_the_tolerance(name, params, answer, is_valid):
    assert certlang.verify(name, params, answer).valid == is_valid


def test_a_decimal_in_a_certificate_is_exact():
    assert certlang.check("answer [1, 3.7320508076] * 2", A3).status == "invalid"


def test_no_other_problem_has_a_tolerance():
    verdict = certlang.verify("emc-2016-3", {"n": 2}, [0.2, 1.4000000000000001 + 1e-15])
    assert verdict.status == "invalid"
    assert certlang.verify("emc-2016-3", {"n": 2}, [0.2, 1.4]).valid


@pytest.mark.parametrize(
    ("name", "formula", "status"),
    [
        ("swiss-2023-5", r"f(x) = \frac{2}{x+1} - 1", "valid"),
        ("swiss-2023-5", r"-\dfrac{x-1}{x+1}", "valid"),
        ("swiss-2023-5", r"\frac{1-|x|}{1+|x|}", "invalid"),
        ("swiss-2023-5", r"\frac{1-x}{1+x}+10^{-99}", "invalid"),
        ("swiss-2023-5", r"\frac{1-x}{x-2}", "invalid"),
        ("swiss-2024-8-selection", r"\frac{\pi\sqrt{2}}{x}", "valid"),
        ("swiss-2024-8-selection", r"e^{-\ln x}", "undecided"),
        ("swiss-2024-8-selection", r"\frac{3}{|x|}", "undecided"),
        ("swiss-2024-8-selection", r"x^{-1}", "valid"),
        ("swiss-2024-8-selection", r"x^{-2}", "invalid"),
        ("swiss-2024-8-selection", 0, "invalid"),
        ("swiss-2024-12-selection", r"\lfloor n + 3/2 \rfloor", "undecided"),
        ("swiss-2024-12-selection", r"\sqrt{(n+1)^2}", "undecided"),
        ("swiss-2024-12-selection", "n+1+(n-2)(n-3)(n-7)(n-10)", "invalid"),
        ("swiss-2024-12-selection", r"n+1+\lfloor n/10^{9} \rfloor", "undecided"),
        ("swiss-2024-12-selection", "x+1", "malformed"),
    ],
)
def test_formulas(name, formula, status):
    assert certlang.verify(name, {}, formula).status == status


@pytest.mark.parametrize(
    ("function", "status"),
    [
        ("lambda n: (n^2 - 1) / (n - 1)", "invalid"),
        ("lambda n: n + 1 + ((100 - n)^(2/3))^(3/2) - (100 - n)", "invalid"),
        ("lambda n: n + 1 + 0 * sqrt(10^9 - n)", "undecided"),
        ("lambda n: n + 1 + 0 * log(10^9 - n)", "undecided"),
        ("lambda n: n + 1 + 0 / (abs(n - 10^9) + 10^9 - n)", "undecided"),
        ("lambda n: n + 1 + 0 * (abs(n - 10^9) + 10^9 - n)^-1", "undecided"),
        ("lambda n: n + 1 if n < 10^9 else 0", "undecided"),
        ("lambda n: n + 1 + (n == 10^9)", "undecided"),
        ("lambda n: n + 1 + (n in {10^9})", "undecided"),
        ("lambda n: n + 1 + (n in [10^9])", "undecided"),
        ("lambda n: n + 1 + (n in 10^9..10^10)", "undecided"),
        ("lambda n: n + 1 + ([n] == [10^9])", "undecided"),
        ("lambda n: n + 1 + [10^9].count(n)", "undecided"),
        ("lambda n: n + 1 + (n is 999)", "malformed"),
        ("lambda n: n + 1 + (len(str(n)) > 9)", "undecided"),
        ("lambda n: n + 1 + {99: 1}.get(n, 0)", "undecided"),
        ("lambda n: [n]", "malformed"),
        ("lambda n: n + []", "malformed"),
        ("lambda n, m: n", "malformed"),
    ],
)
def test_a_function_that_branches_is_never_taken_for_right(function, status):
    verdict = certlang.check(f"answer {function}", "swiss_2024_12_selection")
    assert verdict.status == status
    assert verdict.code != "family-fault"


def test_decimals_in_quotes_are_rounded_in_a_data_file_but_exact_in_a_certificate():
    quoted = '["1", "3.73205", "1", "3.73205"]'
    assert certlang.check(f"answer {quoted}", A3).status == "invalid"
    assert "approximate" in certlang.check(quoted.encode(), A3).message


def test_an_objective_that_needs_the_precision_says_so(declare):
    declare("family own precision 5 given xs: list[real] maximize sum(near(x^2, 2) for x in xs)")
    verdict = certlang.verify("own", {}, [1.414214, 1.5])
    assert verdict.objective == 1
    assert "approximate" in verdict.message
    assert "approximate" not in certlang.verify("own", {}, [r"\sqrt2", 1.5]).message


@pytest.mark.parametrize(
    ("formula", "status"),
    [
        (r"(\sqrt[3]{x + 100}^2)^{3/2}", "undecided"),  # this is |x + 100|
        (r"\sqrt[3]{x + 100}^3", "undecided"),
        (r"\sqrt[1]{x + 100}", "valid"),
    ],
)
def test_an_odd_root_of_the_unknown_is_the_real_one(declare, formula, status):
    declare("family own given f: formula[x] require identical(f, lambda x: x + 100)")
    assert certlang.verify("own", {}, formula).status == status
