from fractions import Fraction

import pytest

import certlang
from certlang.families import declared
from certlang.families.declared.family import DeclaredFamily


@pytest.mark.parametrize(
    ("problem", "at_least"),
    [
        ("capset(d=1)", 2),
        ("capset(d=15)", 112 * 1082),
        ("capset(d=3000)", 112**500),
        ("apfree_q(q=5, n=9)", 649 * 25),
        ("apfree_q(q=11, n=2)", 12),
        ("apfree_q(q=4, n=3)", 8),
        ("shannon(q=7, d=2)", 10),
        ("shannon(q=7, d=15)", 134753 * 367),
        ("shannon(q=17, d=5)", 17**3 * 8),
        ("shannon(q=6, d=3)", 27),
        ("trifference(n=4)", 9),
        ("trifference(n=40)", 9**4),
        ("trifference(n=70)", 3**12),
        ("trifference(n=30, m=3)", 81),
        ("lineq(a=1, b=1, n=122)", 32),
        ("lineq(a=3, b=4, n=10^30)", 10**15),
        ("corners(n=10)", 28),
        ("corners(n=10^6)", 10**9),
        ("schur(k=1)", 1),
        ("schur(k=2)", 4),
        ("schur(k=9)", 17694),
        ("schur(k=30)", 10**14),
        ("labs(N=2)", 2),
        ("labs(N=500)", 6),
        ("kissing(d=1)", 2),
        ("kissing(d=4)", 24),
        ("kissing(d=6)", 72),
        ("kissing(d=7)", 126),
        ("kissing(d=16)", 2566),
        ("kissing_theta(d=5, cos=-1/5)", 6),
        ("kissing_theta(d=13, cos100=37)", 191),
        ("heilbronn(n=4)", Fraction(1, 2)),
        ("heilbronn(n=5)", Fraction(1, 10)),
        ("heilbronn_shape(n=3, T=[[0, 0], [90, 0], [5, 80]])", 1),
        ("heilbronn(n=39)", Fraction(3, 1000)),
        ("heilbronn(n=60, real=True)", Fraction(1, 10**4)),
        ("heilbronn_shape(n=20, T=[[0, 0], [9000, 0], [500, 8000]])", Fraction(5, 1000)),
        ("degdiam(d=1, k=3)", 2),
        ("degdiam(d=2, k=3)", 7),
        ("degdiam(d=3, k=12)", 196),
        ("degdiam(d=10, k=2)", 91),
        ("degdiam(d=10, k=5)", 3750),
        ("mols(n=2)", 1),
        ("mols(n=9)", 8),
        ("mols(n=70)", 4),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_reaches_the_standard_construction(problem, at_least):
    verdict = certlang.check(certlang.construct(problem), problem)
    assert verdict.valid and verdict.objective >= at_least


@pytest.mark.parametrize(
    ("problem", "at_most"),
    [
        ("covering(v=13, k=4, t=2)", 13),
        ("covering(v=16, k=8, t=3)", 14),
        ("covering(v=23, k=6, t=3)", 116),
        ("covering(v=15, k=5, t=3)", 70),
        ("covering(v=10, k=5, t=5)", 252),
        ("matmul(n=2, m=2, p=3)", 11),
        ("matmul(n=5, m=4, p=4)", 61),
        ("matmul(n=6, m=7, p=3)", 110),
        ("matmul(n=64, m=64, p=64)", 7**6),
    ],
)
def test_it_needs_no_more_than_the_standard_construction(problem, at_most):
    verdict = certlang.check(certlang.construct(problem), problem)
    assert verdict.valid and verdict.objective <= at_most


def test_a_stored_record_is_printed_as_it_is(cli):
    status, out, _ = cli("construct", "a3-kissing-0")
    assert status == 0 and out.startswith("# Ganzhinov")


def test_it_says_when_it_has_none(cli):
    status, out, err = cli("construct", "mols(n=100003)")
    assert (status, out) == (3, "") and "no construction" in err
    assert cli("construct", "capset(d=-1)")[0] == 2


def test_the_solution_of_a_family_file_is_tested_once(monkeypatch):
    tested, test = [], DeclaredFamily.test
    monkeypatch.setattr(DeclaredFamily, "test", lambda *args: tested.append(1) or test(*args))
    assert "problem thomson(n=5)" in certlang.construct("thomson(n=5)")
    assert len(tested) == 1


def test_a_solution_that_fails_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(declared, "_added", {})
    (tmp_path / "own.family").write_text("family own(n) given x: int require x^2 == n solution 2")
    certlang.add_families(tmp_path / "own.family")
    with pytest.raises(certlang.Stop, match="the reference solution does not work"):
        certlang.construct("own(n=5)")
