"""What a verdict says of its input, of its family and of its objective."""

import json
import pickle
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

import certlang
from certlang.families import declared
from certlang.problems.digits import figure_bounds, figure_text, parting_digit, quoted, rough_text
from certlang.problems.figures import Logarithm, Root
from certlang.render import verdict_text

ROUNDED = "[1, 3.7320508, 1, 3.7320508]"
A3 = "imo-shortlist-2020-a3"


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setattr(declared, "_added", {})

    def add(text):
        (tmp_path / "own.family").write_bytes(text.encode())
        certlang.add_families(tmp_path / "own.family")

    return add


@pytest.mark.parametrize("text", [ROUNDED, "1 3.7320508 1 3.7320508"])
def test_check_is_never_valid_on_a_tolerance(text):
    verdict = certlang.check(text.encode(), A3)
    assert (verdict.status, verdict.code, verdict.approximate) == (
        "undecided",
        "approximate",
        False,
    )


def test_verify_and_grade_mark_a_tolerance(cli, tmp_path):
    assert certlang.verify(A3, {}, json.loads(ROUNDED)).to_json()["approximate"] is True
    assert not certlang.verify("konhauser-2014-7", {"a": 4, "b": 6, "c": 2}, [1.5, 1]).approximate
    graded = certlang.grade(f"\\boxed{{{ROUNDED[1:-1]}}}", A3, isolated=False)
    assert graded.valid and graded.approximate
    (tmp_path / "a.json").write_text(ROUNDED)
    assert json.loads(cli("verify", "--family", A3, "--answer", tmp_path / "a.json")[1])[
        "approximate"
    ]


def test_verify_reads_every_digit(cli, tmp_path):
    (tmp_path / "a.json").write_text("[0.20000000000000000001, 1.4]")
    options = "--family", "emc-2016-3", "--params", '{"n": 2}', "--answer", tmp_path / "a.json"
    assert json.loads(cli("verify", *options)[1])["valid"] is False


@pytest.mark.parametrize(("error", "is_valid"), [(8e-6, True), (1.2e-5, False)])
def test_the_tolerance_of_the_spindle_is_on_its_distances(error, is_valid):
    spindle = declared.find("usamts_1998_1_4", {"d": 1}).solution()
    scaled = [[float(x) * (1 + error) for x in point] for point in spindle]
    assert certlang.verify("usamts-1998-1-4", {"d": 1}, scaled).valid == is_valid


def test_a_length_is_tested_on_what_is_listed():
    answer = "answer {(12, 1, 1)} * union({GF(p)(1)}^1 for p in first_primes(15))"
    assert certlang.check(answer, "imo_shortlist_2002_n4(k=15)").status in ("invalid", "malformed")


def test_json_says_what_it_is_about(cli, tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"\xef\xbb\xbf1 2 5\r\n")
    for problem, origin in [("sidon(n=9)", "shipped"), ("lineq(a=1, b=1, n=9)", "built-in")]:
        report = json.loads(cli("check", path, "--problem", problem, "--json")[1])
        assert report["version"] == certlang.__version__
        assert report["input_sha256"] == sha256(path.read_bytes()).hexdigest()
        assert report["family"]["origin"] == origin and len(report["family"]["sha256"]) == 64


def test_a_replaced_family_is_named_and_has_no_best_value(own):
    assert certlang.check([1], "autocorr1").standing.against_best == "trails"
    text = "\ufefffamily autocorr1()\r\ngiven f: list[int]\r\nminimize 0\r\n"
    own(text)
    for verdict in (certlang.check([1], "autocorr1", isolated=way) for way in (False, True)):
        assert verdict.standing is None and "own.family" in repr(verdict)
        assert "replaces the shipped family" in verdict_text(verdict)
        assert verdict.to_json()["family"]["sha256"] == sha256(text.encode()).hexdigest()


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (10**59, str(10**59)),
        (7**250, "1.88152504487...e+211 (212 digits)"),
        (Fraction(1, 8), "1/8 = 0.125"),
        (Fraction(2, 3), "2/3 = 0.666666666666..."),
        (1 - Fraction(1, 10**30), "0.999999999999..."),
    ],
)
def test_objectives_as_text(number, text):
    assert quoted(number, 12) == text


def test_a_real_objective(own):
    own("family own given n: positive maximize sum(sqrt(k) for k in 1..n)")
    verdict = pickle.loads(pickle.dumps(certlang.check("answer 300", "own")))
    value = sum(Decimal(k).sqrt() for k in range(1, 301))
    low, high = verdict.to_json(20)["bounds"]
    assert Decimal(low) < value < Decimal(high) and low[:21] == high[:21] == str(value)[:21]
    assert f"objective {str(value)[:13]}..." in verdict_text(verdict)
    assert not (verdict.to_json()["objective"] or "").startswith("about")
    assert verdict.objective > 0.5 and float(verdict.objective) == pytest.approx(float(value))


def test_the_digit_in_which_an_objective_parts_from_the_best():
    assert parting_digit(Fraction("1.5028628982"), Fraction("1.5028628587")) == 9
    assert parting_digit(Fraction("0.1"), Fraction("0.01")) == parting_digit(1, -1) == 1
    assert parting_digit(1, 1 + Fraction(1, 10**50)) == 51
    verdict = certlang.check([0, 1, 4, 6], "difference_basis")
    assert verdict.to_json()["parts_at_digit"] == 3 and "digit 3" in verdict_text(verdict)


@given(st.integers(1, 10**40), st.integers(1, 40))
def test_a_root_is_enclosed(size, degree):
    low, high = map(Fraction, figure_bounds(Root("", size, degree), 12))
    assert low**degree <= size <= high**degree and high - low < low / 10**12


@pytest.mark.parametrize(
    ("figure", "text"),
    [
        (Root("", 5**40, 80), "2.23606797749..."),
        (Root("", 2**5000, 5000), "2"),
        (Root("", 2**5000 - 1, 5000), "1.99999999999..."),
        (Root("", 2**5000 + 1, 5000), "2.00000000000..."),
        (Root("", 1, 10**30), "1"),
        (Logarithm("", 7, 8, 3), "2.80735492205..."),
        (Logarithm("", 3**12, 3, Fraction(1, 64)), "0.1875"),
        (Logarithm("", 3, 27), "0.333333333333..."),
        (Logarithm("", 1, 3), "0"),
    ],
)
def test_figures_have_only_true_digits(figure, text):
    assert figure_text(figure, 12) == text


def test_a_verdict_gives_the_figure_and_keeps_a_long_size_whole():
    verdict = certlang.check("answer {(i, 2*i % 5) for i in 0..4}^300", "shannon(q=5, d=600)")
    assert "(210 digits)" in verdict_text(verdict) and "2.23606797749..." in verdict_text(verdict)
    report = pickle.loads(pickle.dumps(verdict)).to_json()
    assert report["objective"] == str(5**300) and report["figure"]["bounds"][0][:8] == "2.236067"


def test_small_numbers_have_one_spelling():
    assert [rough_text(x) for x in (1e-7, 2.054e-16, 0.05)] == ["1e-7", "2.05e-16", "0.05"]
